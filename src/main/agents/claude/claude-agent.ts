import { type AgentEvent, type AgentStatus, isInTurn } from '../../../shared/agent-status.ts'
import { UUID } from '../../../shared/uuid.ts'
import type { AgentServices } from '../agent.ts'
import { type CommandLineAgent, commandLineAgent } from '../command-line/command-line-agent.ts'
import { type SignalInfo } from '../command-line/dialect.ts'
import { showsFramedPrompt } from '../command-line/framed-prompt.ts'
import { resetTimeIn } from '../reset-time.ts'
import { backgroundProcess } from './background-processes.ts'
import { CLAUDE_SYNTAX } from './claude-options.ts'
import { claudeReader } from './claude-reader.ts'
import { CLAUDE_RETENTION } from './claude-retention.ts'
import { findClaudeConversation, followLeftTurn } from './claude-sessions.ts'

/** The list of conversations to which `←` leads. */
const AGENT_VIEW_TITLE = /^(\d+ .* · )?claude agents$/

/** The empty prompt of that list, which starts a new conversation. */
const AGENT_VIEW_PROMPT = /^❯\sdescribe a task for/

/** Its turn is over, and what it waits for may never end, as a dev server does not. A sub-agent is still work. */
const ONLY_BACKGROUND_WORK = /^(\d+ (shell|monitor)s?(, | and | · )?)+ still running$/

/** It stands at the right edge of a row, where a conversation's words do not begin. */
const SIGNED_OUT = /(?:\S {2,}| {8})(Not logged in · run \/login)\s*$/i

/** Its own wait, which ends with its process, and during which it reports that it is blocked. */
const OWN_WAIT_FOR_RESET = /^\s+Continuing automatically .* esc to cancel/

export function claudeAgent(services: AgentServices): CommandLineAgent {
  const agent = commandLineAgent(
    {
      id: 'claude',
      label: 'Claude Code',
      icon: 'M12 2v20M2 12h20M5 5l14 14M19 5L5 19',
      conversationId: UUID,
      idFlag: '--session-id',
      syntax: CLAUDE_SYNTAX,
      resumeFlag: '--resume',
      showsPrompt: showsFramedPrompt,
      isAside: ({ rows }) => rows.some((row) => AGENT_VIEW_PROMPT.test(row)),
      obstacleOn: ({ rows }) => SIGNED_OUT.exec(rows.findLast((row) => SIGNED_OUT.test(row)) ?? '')?.[1] ?? null,
      read,
      reader: claudeReader,
      readableFolder: async (account, { host }) => host.path.join(account, 'tasks'),
      resetTimeIn,
      keysToLeaveLimit: ({ rows }) => (rows.some((row) => OWN_WAIT_FOR_RESET.test(row)) ? ['escape'] : null),
      retention: CLAUDE_RETENTION,
      findConversation: findClaudeConversation,
      followLeftTurn,
    },
    services,
  )
  return { ...agent, recognise: (leftover) => backgroundProcess(leftover, services.run) }
}

function read(event: AgentEvent, status: AgentStatus): SignalInfo | null {
  if (event.type === 'title') {
    if (AGENT_VIEW_TITLE.test(event.text)) return { isProof: true, mayHaveSwitched: true }
    // If it was idle already, only its title changes at a `/clear` or a `/resume`.
    if (status.exact && status.state === null && event.text !== '') return { isProof: false, mayHaveSwitched: true }
    return event.text.startsWith('✳ ') ? { isProof: true, mayHaveSwitched: !status.exact } : null
  }
  if (event.type !== 'report') return null
  const isProof = event.app === 'claude-code'
  if (!isProof) return { isProof }
  const isOver = event.state === 'working' && ONLY_BACKGROUND_WORK.test(event.message ?? '')
  // It also says this of a conversation that it has only gone back to.
  if ((isOver || event.state === 'done') && !isInTurn(status.state))
    return { isProof, mayHaveSwitched: true, translated: { ...event, state: 'idle' } }
  if (isOver) return { isProof, translated: { type: 'report', state: 'done' } }
  return { isProof, mayHaveSwitched: event.state === 'idle' }
}
