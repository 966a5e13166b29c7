import { markdownWriter } from '../main/conversations/markdown.ts'
import type { HistoryIndex } from '../main/history/history-index.ts'
import type { Entry } from '../shared/conversations.ts'
import type { ConversationSummary } from '../shared/history/history.ts'
import { HISTORY_WORDS } from '../shared/words/history.ts'
import type { Context } from './context.ts'
import { askHistory, labelOf, printableJson, printableLine, summariesJson } from './history-index.ts'
import { printable } from './text.ts'

/** Prints a page at a time, so a conversation of any length takes the same memory. */
export async function show(context: Context, id: string, { json }: { json?: boolean }): Promise<number> {
  const {
    index,
    answer: summary,
    status,
  } = await askHistory(context, async (updated) => {
    const found = await updated.find(id)
    // Damage has to be met now, while the index can still be built again with nothing printed twice.
    for await (const _ of pagesOf(updated, found));
    return found
  })
  const pages = pagesOf(index, summary)
  for await (const text of json ? asJson(summary, pages) : asMarkdown(summary, pages)) {
    // A reader that has had enough, as `head` has, closes the pipe.
    if (await new Promise((resolve) => process.stdout.write(text, resolve))) break
  }
  return status
}

async function* pagesOf(index: HistoryIndex, { conversation }: ConversationSummary): AsyncGenerator<Entry[]> {
  for (let passage: number | null = 1; passage !== null;) {
    const page = await index.transcript({ conversation, passage, direction: 'later' })
    if (!page) throw new Error('The conversation was deleted while it was being read.')
    yield page.passages.flatMap(({ entries }) => entries)
    passage = page.later
  }
}

async function* asMarkdown(summary: ConversationSummary, pages: AsyncIterable<Entry[]>): AsyncGenerator<string> {
  const { conversation, title, folder, branch, updatedAt } = summary
  const label = labelOf(conversation.agent)
  const facts = {
    Agent: label,
    Id: conversation.id,
    Folder: folder,
    Branch: branch,
    Updated: new Date(updatedAt).toJSON(),
  }
  const lines = Object.entries(facts).flatMap(([name, value]) => (value ? printableLine(`- ${name}: ${value}`) : []))
  yield `# ${printableLine(title ?? HISTORY_WORDS.untitled)}\n\n${lines.join('\n')}\n\n`
  const markdownOf = markdownWriter(label)
  for await (const entries of pages) yield printable(entries.map(markdownOf).join('').replaceAll('\r\n', '\n'))
}

async function* asJson(summary: ConversationSummary, pages: AsyncIterable<Entry[]>): AsyncGenerator<string> {
  const [facts] = await summariesJson([summary])
  yield `${printableJson(facts, 2).slice(0, -'\n}'.length)},\n  "entries": [`
  let separator = ''
  for await (const entries of pages) {
    const lines = entries.map((entry) => printableJson({ ...entry, at: entry.at === null ? null : new Date(entry.at) }))
    if (lines.length > 0) yield `${separator}\n    ${lines.join(',\n    ')}`
    if (lines.length > 0) separator = ','
  }
  yield '\n  ]\n}\n'
}
