// How a Codex that was typed into a shell is resumed there: through the gate, and on its own home.
import { posix } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import { CODEX_PANE_WORDS } from '../../../shared/codex/words/panes.ts'
import { approachGate } from '../../codex/recovery/start-gate.ts'
import type { Host } from '../../hosts/host.ts'
import { type AgentProcess, findAgentProcess } from '../options/agent-process.ts'
import type { TypedAgent } from '../options/resume-offer.ts'
import { CODEX_SYNTAX } from './codex-options.ts'
import type { CodexServices } from './codex-services.ts'
import { locatePaneHome } from './pane-home.ts'

const TENDER = /(^|[\\/])(tender(\.c?js|\.cmd)?|cli\.cjs)$/i
const THROUGH_TENDER = ['tender', 'codex', '--']
const OPTIONS_OF_TENDER = ['--now', '--start-anyway']

export function typedCodexAgent(services: CodexServices, host: Host): TypedAgent {
  return {
    id: CODEX_AGENT,
    label: 'Codex',
    syntax: { ...CODEX_SYNTAX, variables: new RegExp(`${CODEX_SYNTAX.variables.source}|^TENDER_CODEX$`) },
    find: async (...where) => asTypedForTender(await findAgentProcess(...where)),
    resuming: (conversation, { command, arguments: args, variables }) => ({
      words: [...(command.length > 0 ? command : [CODEX_AGENT]), 'resume', conversation, ...args],
      variables,
    }),
    // An open gate leaves the line as it was typed. Codex's shared daemon may still have the conversation, and the
    // embedded Codex of `tender codex` would find it "open in another app".
    async beforeResume(start, cwd) {
      const { command, variables } = start
      if (isDeepStrictEqual(command, THROUGH_TENDER)) return start
      const [program = CODEX_AGENT, ...wrapped] = command
      const build =
        program !== CODEX_AGENT && wrapped.length === 0 && host.path === posix ? { TENDER_CODEX: program } : null
      const home = await locatePaneHome(services, { homeId: SYSTEM_HOME_ID, host, cwd }, start)
      const { supervisor } = await approachGate(
        services.recovery,
        { ...home, env: { ...home.env, ...build } },
        { retry: true },
      )
      const isKnown = (): boolean =>
        supervisor.isOpen || supervisor.status.failure !== null || supervisor.status.verdict.state !== 'ready'
      await supervisor.until(isKnown)
      if (supervisor.isOpen) return start
      // A distro has no `tender` to wait in, and the user's wrapper must go around Codex itself.
      if (host.id !== 'local' || wrapped.length > 0) throw new Error(CODEX_PANE_WORDS.notResumedYet(home.path))
      return { ...start, command: THROUGH_TENDER, variables: { ...variables, ...build } }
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
  return { ...found, args: args[0] === '--' ? args.slice(1) : args, wrapper: null, command: THROUGH_TENDER }
}
