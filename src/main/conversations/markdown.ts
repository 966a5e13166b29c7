// A conversation as Markdown, for a person or for another agent to read.
import { backticksAround } from '../../shared/backticks.ts'
import type { Entry } from '../../shared/conversations.ts'

/** An entry that another agent than the conversation's own may have said. */
export type SpokenEntry = Entry & { speaker?: string }

/** Makes a function that turns each entry in turn into its Markdown, with a heading wherever the speaker changes. */
export function markdownWriter(agentLabel: string): (entry: SpokenEntry) => string {
  let speaker = ''
  return (entry) => {
    const body = bodyOf(entry)
    if (body === '') return ''
    const [before, now] = [speaker, entry.kind === 'user' ? 'User' : (entry.speaker ?? agentLabel)]
    speaker = now
    return `${now === before ? '' : `## ${now}\n\n`}${body}\n\n`
  }
}

function bodyOf(entry: Entry): string {
  switch (entry.kind) {
    case 'user':
    case 'agent':
      return entry.text.trimEnd()
    case 'command': {
      const fence = backticksAround(entry.text, 3)
      return `${fence}sh\n${entry.text}\n${fence}`
    }
    case 'edit':
      return `Edited ${entry.paths.map(inlineCode).join(', ')}`
    case 'turn-ended':
      if (entry.outcome === 'failed') return `_The turn failed._ ${entry.error}`
      return entry.outcome === 'interrupted' ? '_The turn was interrupted._' : ''
    case 'turn-started':
      return ''
  }
}

export function inlineCode(text: string): string {
  const fence = backticksAround(text, 1)
  return fence === '`' ? `\`${text}\`` : `${fence} ${text} ${fence}`
}
