import { type AgentEvent, type AgentStatus, isInTurn, type Report } from '../../../shared/agent-status.ts'
import type { AgentServices } from '../agent.ts'
import { type CommandLineAgent, commandLineAgent } from '../command-line/command-line-agent.ts'
import { type SignalInfo, UUID } from '../command-line/dialect.ts'
import { showsFramedPrompt } from '../command-line/framed-prompt.ts'
import { readGeminiChats } from './gemini-files.ts'
import { GEMINI_SYNTAX } from './gemini-options.ts'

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
      idFlag: '--session-id',
      syntax: GEMINI_SYNTAX,
      resumeFlag: '--resume',
      promptFlag: '--prompt-interactive',
      showsPrompt: showsFramedPrompt,
      read,
      fileReader: () => readGeminiChats,
    },
    services,
  )
}

function read(event: AgentEvent, status: AgentStatus): SignalInfo | null {
  const state = event.type === 'title' ? TITLES.find(([pattern]) => pattern.test(event.text))?.[1] : undefined
  if (!state) return null
  return {
    isProof: state === 'idle' || state === 'needs-you',
    translated: { type: 'report', state: state === 'idle' && isInTurn(status.state) ? 'done' : state },
  }
}
