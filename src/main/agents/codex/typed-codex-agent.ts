// How a Codex that was typed into a shell is resumed there: through the gate, and on its own home.
import { posix } from 'node:path'
import { SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import { CODEX_PANE_WORDS } from '../../../shared/codex/words/panes.ts'
import { approachGate } from '../../codex/recovery/start-gate.ts'
import type { Host } from '../../hosts/host.ts'
import { type AgentProcess, findAgentProcess } from '../options/agent-process.ts'
import type { TypedAgent } from '../options/resume-offer.ts'
import type { TypedStart } from '../options/typed-start.ts'
import { CODEX_SYNTAX } from './codex-options.ts'
import type { CodexServices } from './codex-services.ts'
import { locatePaneHome } from './pane-home.ts'

const TENDER = /(^|[\\/])(tender(\.c?js|\.cmd)?|cli\.cjs)$/i
const OPTIONS_OF_TENDER = ['--now', '--start-anyway']

export function typedCodexAgent(services: CodexServices, host: Host): TypedAgent {
  /** A distro has no `tender`, and the user's wrapper must go around Codex itself. */
  const goesThroughTender = ({ command }: TypedStart): boolean => host.id === 'local' && command.length <= 1
  return {
    id: CODEX_AGENT,
    label: 'Codex',
    syntax: CODEX_SYNTAX,
    find: async (...where) => asTypedForTender(await findAgentProcess(...where)),
    resuming(conversation, start) {
      const { command, variables } = start
      const [program = CODEX_AGENT] = command
      const args = ['resume', conversation, ...start.arguments]
      if (!goesThroughTender(start)) return { words: [program, ...command.slice(1), ...args], variables }
      const isAnotherBuild = program !== CODEX_AGENT && host.path === posix
      return {
        words: ['tender', 'codex', '--', ...args],
        variables: { ...variables, ...(isAnotherBuild && { TENDER_CODEX: program }) },
      }
    },
    async beforeResume(start, cwd) {
      if (goesThroughTender(start)) return
      const home = await locatePaneHome(services, { homeId: SYSTEM_HOME_ID, host, cwd }, start)
      const { supervisor } = await approachGate(services.recovery, home, { retry: true })
      const isKnown = (): boolean =>
        supervisor.isOpen || supervisor.status.failure !== null || supervisor.status.verdict.state !== 'ready'
      await supervisor.until(isKnown)
      if (!supervisor.isOpen) throw new Error(CODEX_PANE_WORDS.notResumedYet(home.path))
    },
  }
}

/** Under `tender codex`, the user's arguments are that command's. Codex's own have Tender's settings among them. */
function asTypedForTender(found: AgentProcess | null): AgentProcess | null {
  const words = found?.wrapper?.words ?? []
  const at = words.findIndex((word, index) => word === 'codex' && TENDER.test(words[index - 1] ?? ''))
  if (!found || at < 0) return found
  const args = words.slice(at + 1)
  while (OPTIONS_OF_TENDER.includes(args[0] ?? '')) args.shift()
  return { ...found, args: args[0] === '--' ? args.slice(1) : args, wrapper: null }
}
