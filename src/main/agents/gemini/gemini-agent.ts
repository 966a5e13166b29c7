import { type AgentEvent, type AgentStatus, isInTurn, type Report } from '../../../shared/agent-status.ts'
import { UUID } from '../../../shared/uuid.ts'
import type { AgentServices } from '../agent.ts'
import { type CommandLineAgent, commandLineAgent } from '../command-line/command-line-agent.ts'
import { type SignalInfo } from '../command-line/dialect.ts'
import { showsFramedPrompt } from '../command-line/framed-prompt.ts'
import { findShownConversation } from '../command-line/shown-conversation.ts'
import { resetTimeIn } from '../reset-time.ts'
import { GEMINI_SYNTAX } from './gemini-options.ts'
import { geminiReader } from './gemini-reader.ts'
import { GEMINI_RETENTION } from './gemini-retention.ts'
import { followLimitQuestion, keysToStop, LIMIT_REACHED } from './limit-question.ts'
import { projectFolder } from './project-folder.ts'

/** Gemini CLI gives its state only in its title. */
const TITLES: [RegExp, Report['state']][] = [
  [/^◇ Ready/, 'idle'],
  [/^✋ Action Required/, 'needs-you'],
  [/^[✦⏲] /, 'working'],
  [/^$/, 'clear'],
]

export function geminiAgent(services: AgentServices): CommandLineAgent {
  return commandLineAgent(
    {
      id: 'gemini',
      label: 'Gemini CLI',
      icon: 'M12 2q1 9 10 10q-9 1-10 10q-1-9-10-10q9-1 10-10z',
      conversationId: UUID,
      syntax: GEMINI_SYNTAX,
      resumeFlag: '--resume',
      // After a change of trust, sign-in or settings it starts again with the same arguments. It would then refuse a
      // `--session-id`, and repeat a `--prompt-interactive`, which it also runs before its trust question is answered.
      isPromptTyped: true,
      showsPrompt: showsFramedPrompt,
      placeholder: /^(Type your|Press ')/,
      read,
      reader: geminiReader,
      readableFolder: projectFolder,
      followTurn: followLimitQuestion,
      waitsAtLimit: ({ state, message }) => state === 'needs-you' && Boolean(message?.startsWith(LIMIT_REACHED)),
      resetTimeIn,
      keysToLeaveLimit: keysToStop,
      forgetsUnansweredPrompt: true,
      retention: GEMINI_RETENTION,
      loadsConversationLate: true,
      switchesSilently: true,
      findConversation: findShownConversation,
    },
    services,
  )
}

function read(event: AgentEvent, status: AgentStatus): SignalInfo | null {
  const state = event.type === 'title' ? TITLES.find(([pattern]) => pattern.test(event.text))?.[1] : undefined
  if (!state) return null
  // Ready follows an answer, an error and an Escape alike.
  const endsTurn = state === 'idle' && isInTurn(status.state) && status.exact
  return {
    isProof: state === 'idle' || state === 'needs-you',
    translated: { type: 'report', state: endsTurn ? 'working' : state },
    endsTurn,
    // It clears its title when it restarts, and comes back in the conversation that its arguments name, or a new one.
    mayHaveSwitched: state === 'idle' && !status.exact,
  }
}
