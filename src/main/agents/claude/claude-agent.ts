import type { AgentEvent } from '../../../shared/agent-status.ts'
import type { AgentServices } from '../agent.ts'
import { type CommandLineAgent, commandLineAgent } from '../command-line/command-line-agent.ts'
import { type SignalInfo, UUID } from '../command-line/dialect.ts'
import { showsFramedPrompt } from '../command-line/framed-prompt.ts'
import { claudeFileReader } from './claude-files.ts'
import { CLAUDE_SYNTAX } from './claude-options.ts'

const LABEL = 'Claude Code'

/** The conversation's title follows a star, or a spinner during a turn. */
const TITLE = /^[✳◐-◓\u2801-\u28ff] (.+)/

export function claudeAgent(services: AgentServices): CommandLineAgent {
  return commandLineAgent(
    {
      id: 'claude',
      label: LABEL,
      icon: 'M12 2v20M2 12h20M5 5l14 14M19 5L5 19',
      conversationId: UUID,
      idFlag: '--session-id',
      syntax: CLAUDE_SYNTAX,
      resumeFlag: '--resume',
      showsPrompt: showsFramedPrompt,
      read,
      fileReader: claudeFileReader,
    },
    services,
  )
}

function read(event: AgentEvent): SignalInfo | null {
  if (event.type === 'report') return { isProof: event.app === 'claude-code' }
  const topic = event.type === 'title' ? TITLE.exec(event.text)?.[1] : undefined
  if (topic === undefined) return null
  return { isProof: event.type === 'title' && event.text.startsWith('✳'), topic: topic === LABEL ? null : topic }
}
