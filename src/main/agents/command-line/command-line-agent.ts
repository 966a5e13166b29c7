import * as z from 'zod'
import type { Agent, AgentServices } from '../agent.ts'
import { AgentProgram } from './agent-program.ts'
import type { Dialect } from './dialect.ts'
import { GuestWatcher } from './guest-watcher.ts'

export type CommandLineAgent = Agent<Record<string, never>, string>

/** The adapter for an agent that is found on the PATH, and is started and resumed by options. */
export function commandLineAgent(dialect: Dialect, services: AgentServices): CommandLineAgent {
  const { id, label, icon, conversationId } = dialect
  return {
    id,
    icon,
    optionsSchema: z.object({}),
    resumeSchema: z.string().regex(conversationId),
    offers: () => [{ id, label, options: {}, needs: id }],
    program: (_options, conversation, link) => new AgentProgram({ dialect, link, services }, conversation),
    watch(spec, link, earlier) {
      const mayStartIt = spec.kind !== 'agent' || spec.agent === 'program'
      return mayStartIt ? new GuestWatcher({ dialect, link, services }, earlier) : null
    },
  }
}
