import * as z from 'zod'
import type { PaneLink } from '../../panes/program.ts'
import type { Agent, AgentServices } from '../agent.ts'
import { PaneStart, variablesIn } from '../options/pane-start.ts'
import { type StartOptions, StartOptionsMaker, startOptionsSchema } from '../options/start-options.ts'
import { withVariables } from '../options/stored-start.ts'
import { AgentProgram } from './agent-program.ts'
import { ConversationTracker } from './conversation-tracker.ts'
import { type Dialect, promptBoxFor } from './dialect.ts'
import { type Guest, GuestWatcher, mayHaveGuest } from './guest-watcher.ts'

export type CommandLineAgent = Agent<StartOptions, string>

/** The adapter for an agent that is found on the PATH, and is started and resumed by options. */
export function commandLineAgent(dialect: Dialect, services: AgentServices): CommandLineAgent {
  const { id, label, icon, conversationId } = dialect
  const maker = new StartOptionsMaker(id, dialect.syntax, services)
  return {
    id,
    icon,
    optionsSchema: startOptionsSchema,
    resumeSchema: z.string().regex(conversationId),
    offers: () => [{ id, label, options: {}, needs: id }, ...maker.profiles.map((profile) => maker.offerOf(profile))],
    withArguments: (options, args, hasPrompt) => maker.withArguments(options, args, hasPrompt),
    onAccount: (account, host) => maker.onAccount(account, host),
    reader: dialect.reader,
    handOver: {
      async accountOf(options, { host }) {
        const env = withVariables(host, await services.loginEnvironment(host), await variablesIn(options, host))
        return (await dialect.reader.accountOf(host, env)).path
      },
      readableFolder: dialect.readableFolder,
      waitsAtLimit: dialect.waitsAtLimit,
      resetTimeIn: dialect.resetTimeIn,
      keysToLeaveLimit: dialect.keysToLeaveLimit,
      forgetsUnansweredPrompt: dialect.forgetsUnansweredPrompt,
    },
    retention: dialect.retention,
    program: (options, conversation, link) =>
      new AgentProgram({ dialect, link, services }, new PaneStart(maker, options, link), conversation),
    watch: (spec, link, earlier, start) =>
      mayHaveGuest(spec) ? new GuestWatcher(guestOf(dialect, link, services), link, services, earlier, start) : null,
  }
}

function guestOf(dialect: Dialect, link: PaneLink, services: AgentServices): Guest {
  const { id, label, syntax, resumeFlag, variables } = dialect
  return {
    id,
    label,
    syntax,
    variables,
    promptBox: promptBoxFor(dialect),
    resuming: (conversation, start) => ({
      words: [...(start.command.length > 0 ? start.command : [id]), ...start.arguments, resumeFlag, conversation],
      variables: start.variables,
    }),
    track: (conversation, environment) =>
      new ConversationTracker(
        { dialect, link, services, environment },
        { conversation, isSaved: conversation !== null },
      ),
  }
}
