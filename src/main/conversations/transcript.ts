// A conversation as Markdown that fits a model's context.
import type { Entry } from '../../shared/conversations.ts'
import { markdownWriter } from './markdown.ts'
import type { Batch } from './reader.ts'

/** About 35,000 tokens, which leaves most of the smallest common context, 128,000, for the work. */
const BUDGET_BYTES = 120_000

/** Of that, what goes to prompts from before the latest part. They say what the job is. */
const EARLY_BYTES = 30_000

/** The most that one entry keeps once the whole does not fit. */
const ENTRY_BYTES = 20_000

/** The agents' tools cut a line of more than 2,000 characters. */
const LONG_LINE = /^.{1800,}$/gmu
const LINE_PART = /.{1,1700}(?: |$)|.{1700}/gu

export interface Transcript {
  markdown: string
  isShortened: boolean
}

/** All of a conversation that fits. Of a longer one, the first prompts and the end. Holds no more than that at any time. */
export async function transcriptOf(batches: AsyncIterable<Batch>, agentLabel: string): Promise<Transcript> {
  let selection = new Selection()
  let facts: Batch['facts'] | undefined
  for await (const batch of batches) {
    if (batch.isRestart) selection = new Selection()
    for (const entry of batch.entries) selection.add(entry)
    facts = batch.facts
  }
  const { early, latest, leftOut, isShortened } = selection
  const place = [facts?.folder && `in ${facts.folder}`, facts?.branch && `on the branch ${facts.branch}`].filter(
    Boolean,
  )
  const parts = [
    `# ${facts?.title ?? 'A conversation'}\n\n`,
    `The user had this conversation with ${[agentLabel, ...place].join(' ')}. The output of its commands is left out.\n\n`,
    ...early.map(markdownWriter(agentLabel)),
    leftOut > 0
      ? `---\n\n_To fit your context, ${leftOut} earlier messages and commands are left out._\n\n---\n\n`
      : '',
    ...latest.map(markdownWriter(agentLabel)),
  ]
  const markdown = parts.join('').replace(LONG_LINE, (line) => line.match(LINE_PART)?.join('\n') ?? line)
  return { markdown, isShortened }
}

class Selection {
  readonly early: Entry[] = []
  latest: Entry[] = []
  leftOut = 0
  isShortened = false
  #earlyBytes = 0
  #latestBytes = 0

  add(entry: Entry): void {
    if (entry.kind === 'turn-started' || (entry.kind === 'turn-ended' && entry.outcome === 'done')) return
    const kept = this.isShortened ? clipped(entry) : entry
    this.latest.push(kept)
    this.#latestBytes += bytesOf(kept)
    if (!this.isShortened && this.#latestBytes > BUDGET_BYTES) {
      this.isShortened = true
      this.latest = this.latest.map(clipped)
      this.#latestBytes = this.latest.reduce((sum, one) => sum + bytesOf(one), 0)
    }
    for (let oldest; this.#earlyBytes + this.#latestBytes > BUDGET_BYTES && (oldest = this.latest.shift());) {
      const bytes = bytesOf(oldest)
      this.#latestBytes -= bytes
      if (oldest.kind === 'user' && this.#earlyBytes + bytes <= EARLY_BYTES) {
        this.early.push(oldest)
        this.#earlyBytes += bytes
      } else this.leftOut += 1
    }
  }
}

/** With room for its heading. */
function bytesOf(entry: Entry): number {
  const text =
    'text' in entry ? entry.text : 'paths' in entry ? entry.paths.join('`, `') : 'error' in entry ? entry.error : ''
  return Buffer.byteLength(text) + 30
}

function clipped(entry: Entry): Entry {
  return 'text' in entry ? { ...entry, text: withoutMiddle(entry.text, ENTRY_BYTES) } : entry
}

/** The two ends of a text that is too long, which hold most of what a log or a long message says. */
export function withoutMiddle(text: string, mostBytes: number): string {
  if (Buffer.byteLength(text) <= mostBytes) return text
  const bytes = Buffer.from(text)
  const [start, end] = [bytes.toString('utf8', 0, mostBytes / 2), bytes.toString('utf8', bytes.length - mostBytes / 2)]
  return `${start.replace(/\ufffd+$/, '')}\n\n[The middle of this is left out.]\n\n${end.replace(/^\ufffd+/, '')}`
}
