// The transcript that a conversation's first prompt told its agent to read. It is the start of that conversation.
import type { Entry } from '../../shared/conversations.ts'
import { codeOf } from '../../shared/errors.ts'
import { transcriptNamedIn, withTranscriptAbove } from '../../shared/words/hand-over.ts'
import { chunks } from './file-lines.ts'
import type { SpokenEntry } from './markdown.ts'
import type { Batch, OpenAccount } from './reader.ts'

/** More than Tender ever writes. */
const MOST_BYTES = 1_000_000

/** The path of the transcript that a conversation was given, if it was given one. Reads only up to the first prompt. */
export async function givenTranscriptOf(batches: AsyncIterable<Batch>): Promise<string | null> {
  for await (const { entries } of batches)
    for (const entry of entries) if (entry.kind === 'user') return transcriptNamedIn(entry.text)
  return null
}

/** Puts that transcript's text before the prompt that names it, since the next agent may not read the file. */
export async function* withGivenTranscript(
  batches: AsyncIterable<Batch>,
  { host }: OpenAccount,
  agentLabels: string[],
): AsyncGenerator<Batch> {
  function expanded(entry: Entry): SpokenEntry[] {
    const file = entry.kind === 'user' && transcriptNamedIn(entry.text)
    const markdown = file && textOf(host.outsidePath(file))
    return markdown
      ? [...entriesIn(markdown, agentLabels), { ...entry, text: withTranscriptAbove(entry.text) }]
      : [entry]
  }
  for await (const batch of batches) yield { ...batch, entries: batch.entries.flatMap(expanded) }
}

function textOf(file: string): string | null {
  try {
    return Buffer.concat([...chunks(file, 0, MOST_BYTES)]).toString()
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return null
    throw error
  }
}

/** One entry for each heading that names a speaker. */
function entriesIn(markdown: string, agentLabels: string[]): SpokenEntry[] {
  const said: { speaker: string; lines: string[] }[] = []
  for (const line of markdown.split('\n')) {
    const speaker = ['User', ...agentLabels].find((name) => line === `## ${name}`)
    if (speaker) said.push({ speaker, lines: [] })
    else said.at(-1)?.lines.push(line)
  }
  return said.map(({ speaker, lines }) => ({
    kind: speaker === 'User' ? 'user' : 'agent',
    at: null,
    text: lines.join('\n').trim(),
    speaker,
  }))
}
