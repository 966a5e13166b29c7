import { CallError } from '../main/app/calls.ts'
import { READERS } from '../main/app/readers.ts'
import { systemHosts } from '../main/hosts/hosts.ts'
import { codeOf } from '../shared/errors.ts'
import { type HistoryHit, QUERY_CHARACTERS } from '../shared/history/history.ts'
import { duration } from '../shared/words/figures.ts'
import { HISTORY_WORDS } from '../shared/words/history.ts'
import type { Context } from './context.ts'
import { askHistory, labelOf, printableJson, printableLine, summariesJson } from './history-index.ts'

export interface SearchOptions {
  agent?: string
  folder?: string
  limit: number
  json?: boolean
}

export async function search(context: Context, query: string, options: SearchOptions): Promise<number> {
  const { agent, limit } = options
  const agents = READERS.map((reader) => reader.agent)
  if (agent !== undefined && !agents.includes(agent))
    throw new CallError('bad-input', `There is no agent "${printableLine(agent)}". There are: ${agents.join(', ')}.`)
  if (query.length > QUERY_CHARACTERS)
    throw new CallError('bad-input', `The words are longer than ${QUERY_CHARACTERS} characters.`)
  const folders = options.folder === undefined ? undefined : await spellingsOf(options.folder)
  const { answer, status } = await askHistory(context, (index) => index.search({ query, agent, folders, limit }))
  const hits = answer?.hits ?? []
  if (options.json) {
    const facts = await summariesJson(hits)
    console.log(
      printableJson(
        facts.map((one, at) => ({ ...one, snippet: hits[at]?.snippet?.text ?? null })),
        2,
      ),
    )
    return status
  }
  if (hits.length > 0) console.log(hits.map(hitText).join('\n\n'))
  else console.error('No conversation was found.')
  if (answer?.hasMore) console.error(`\nThere are more than these ${limit}. Add a word, or raise --limit.`)
  return status
}

/** An agent records a folder with or without its links resolved. The folder may also be gone. */
async function spellingsOf(typed: string): Promise<string[]> {
  const { host, path } = systemHosts().locate(typed)
  const resolved = async (folder: string): Promise<string> =>
    host.realPath(folder).catch(async (error: unknown) => {
      const { dir, base } = host.path.parse(folder)
      return base === '' || codeOf(error) !== 'ENOENT' ? folder : host.path.join(await resolved(dir), base)
    })
  const absolute = host.path.resolve(path)
  return [absolute, await resolved(absolute)]
}

function hitText({ conversation, title, folder, branch, updatedAt, snippet }: HistoryHit): string {
  const facts = [labelOf(conversation.agent), `${duration(Date.now() - updatedAt)} ago`, folder, branch]
  const lines = [`${conversation.id}  ${title ?? HISTORY_WORDS.untitled}`, facts.filter(Boolean).join(' · ')]
  return [...lines.map(printableLine), ...(snippet ? [snippet.text] : [])].join('\n  ')
}
