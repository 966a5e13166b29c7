// Finds Codex's conversations by their files alone, so it works while Codex's index is wedged, damaged or missing.
import * as z from 'zod'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import { listedHomesIn } from '../../codex/accounts/home-list.ts'
import { stampOf } from '../../codex/index/file-stamp.ts'
import { idsInName, ROLLOUT, timeOfId, walkHistory } from '../../codex/index/history.ts'
import { readRenamings } from '../../codex/index/renamings.ts'
import { isCompressed, rolloutIdOf } from '../../codex/index/rollout-files.ts'
import { timeOf } from '../../conversations/draft.ts'
import { firstLineOf } from '../../conversations/file-lines.ts'
import { type FilePart, type JsonLog, type Opening, readJsonLog } from '../../conversations/json-log.ts'
import { conversationIn, Lister } from '../../conversations/listing.ts'
import type { ConversationReader, ListedConversation, Listing, OpenAccount } from '../../conversations/reader.ts'
import { accountOf } from '../options/account-folder.ts'
import { CODEX_LINES, type CodexLineState } from './codex-lines.ts'
import { CODEX_ACCOUNT } from './codex-options.ts'
import { turnCollector } from './codex-turns.ts'

/** A file lies in the folder of the day on which it began, in a time zone that may have changed since. */
const DAY_MS = 24 * 60 * 60 * 1000

const metaSchema = z.object({
  payload: z.object({
    id: z.string(),
    timestamp: z.string().nullish(),
    cwd: z.string().nullish(),
    git: z.object({ branch: z.string().nullish() }).nullish(),
    source: z.unknown().optional(),
    history_base: z.object({ thread_id: z.string(), end_byte_offset: z.number().nonnegative() }).nullish(),
  }),
})

const spawnedSchema = z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) }) })

/** The last names that each home's conversations were given, for as long as its file of names is unchanged. */
const namesByHome = new Map<string, { stamp: string | undefined; names: Map<string, string> }>()

export const codexReader: ConversationReader = {
  agent: CODEX_AGENT,
  label: 'Codex',

  accountOf: (host, env) => accountOf(CODEX_ACCOUNT, host, env),

  otherAccounts: ({ dataFolder }) => listedHomesIn(dataFolder),

  async list(account) {
    const lister = new Lister(account)
    return listingOf(account, lister, await filesIn(lister, () => true))
  },

  async find(account, id, known) {
    const search = async (
      enters: (folder: string) => boolean,
      more: string[] = [],
    ): Promise<ListedConversation | null> => {
      const lister = new Lister(account)
      const files = await filesIn(lister, enters, id)
      return conversationIn(await listingOf(account, lister, [...new Set([...more, ...files])]), id)
    }
    // A rewind begins a file in today's folder. Any other change of files takes the known one away.
    const recent = known && (await search(daysBetween(Date.now(), Date.now()), known.files))
    if (recent) return recent
    const startedAt = timeOfId(id)
    const sinceItBegan = daysBetween(startedAt || 0, Date.now())
    const found = await search((folder) => folder.startsWith('archived') || sinceItBegan(folder))
    return found ?? (Date.now() - startedAt < DAY_MS ? null : search(() => true))
  },

  read: (account, conversation, options) => readJsonLog(logOf(account, conversation), conversation, options),

  async exportTurns(account, conversation) {
    const { format, turns } = turnCollector()
    for await (const _ of readJsonLog({ ...logOf(account, conversation), format }, conversation));
    return turns()
  },
}

function logOf(account: OpenAccount, conversation: ListedConversation): JsonLog<CodexLineState> {
  const file = account.host.outsidePath(conversation.files.at(-1) ?? '')
  async function open(): Promise<Opening<CodexLineState>> {
    const meta = await metaOf(file)
    const parentId = spawnedSchema.safeParse(meta?.source).data?.subagent.thread_spawn.parent_thread_id ?? null
    // Codex also talks to itself, to review a command or to keep its memories. Its prompts there quote tools' output.
    const isInternal = parentId === null && /^\{"(subagent|internal)"/.test(JSON.stringify(meta?.source ?? null))
    const notes = { folder: meta?.cwd ?? null, branch: meta?.git?.branch ?? null, startedAt: timeOf(meta?.timestamp) }
    return {
      notes: { ...notes, parentId },
      state: { isInternal },
      earlier: parentId ? [] : await earlierFiles(account, meta),
    }
  }
  return { format: CODEX_LINES, file, open }
}

type Meta = z.infer<typeof metaSchema>['payload']

async function metaOf(file: string): Promise<Meta | undefined> {
  return metaSchema.safeParse(await firstLineOf(file)).data?.payload
}

/** After a rewind or a fork, a file goes on from a place in another. If that one is gone, so are its turns. */
async function earlierFiles(account: OpenAccount, meta: Meta | undefined): Promise<FilePart[]> {
  const earlier: FilePart[] = []
  for (let base = meta?.history_base; base;) {
    const { thread_id: id, end_byte_offset: bytes } = base
    const search = async (enters: (folder: string) => boolean): Promise<string | undefined> =>
      (await filesIn(new Lister(account), enters, id)).find((path) => rolloutIdOf(path) === id)
    const path = (await search(daysBetween(timeOfId(id), timeOfId(id)))) ?? (await search(() => true))
    const file = path && account.host.outsidePath(path)
    if (!file || earlier.some((part) => part.file === file)) break
    earlier.unshift({ file, bytes })
    base = (await metaOf(file))?.history_base
  }
  return earlier
}

/** The conversation files that have `text` in their names, in the folders that `enters` allows. */
async function filesIn(lister: Lister, enters: (folder: string) => boolean, text = ''): Promise<string[]> {
  const files: string[] = []
  await walkHistory(
    (folder) => (enters(folder) ? lister.entriesOf(lister.path(folder)) : []),
    (folder, entry) =>
      entry.name.includes(text) &&
      entry.isFile() &&
      ROLLOUT.test(entry.name) &&
      files.push(lister.path(folder, entry.name)),
  )
  return files
}

/** Allows `sessions/YEAR/MONTH/DAY` for the days from one time to another, and the folders on the way there. */
function daysBetween(from: number, to: number): (folder: string) => boolean {
  if (Number.isNaN(from)) return () => false
  const folderOf = (time: number): string =>
    `sessions/${new Date(time).toISOString().slice(0, 10).replaceAll('-', '/')}`
  const [first, last] = [folderOf(Math.min(from, to) - DAY_MS), folderOf(Math.max(from, to) + DAY_MS)]
  return (folder) => first.slice(0, folder.length) <= folder && folder <= last
}

async function listingOf(account: OpenAccount, lister: Lister, paths: string[]): Promise<Listing> {
  const filesById = new Map<string, string[]>()
  for (const path of paths) {
    const [id] = idsInName(path)
    if (id) filesById.set(id, [...(filesById.get(id) ?? []), path])
  }
  const names = paths.length > 0 ? await namesIn(account) : null
  const archive = lister.path('archived_sessions')
  return lister.listing(
    [...filesById].map(([id, files]) => {
      const isArchived = files.sort(byAge).at(-1)?.startsWith(archive)
      return lister.conversation(id, files, { name: names?.get(id), isArchived })
    }),
  )
}

/** A file's id begins with its time. While Codex compresses or expands a file there are both, and the plain one counts. */
function byAge(a: string, b: string): number {
  const age = (path: string): number => (idsInName(path).length > 1 && timeOfId(rolloutIdOf(path))) || 0
  return age(a) - age(b) || Number(isCompressed(b)) - Number(isCompressed(a))
}

async function namesIn(account: OpenAccount): Promise<Map<string, string>> {
  const { host, path } = account
  const key = host.outsidePath(path)
  const stamp = (await stampOf(host, host.path.join(path, 'session_index.jsonl')))?.contents
  const known = namesByHome.get(key)
  if (known && known.stamp === stamp) return known.names
  // Names that cannot be read must not hide the conversations.
  const renamings = await readRenamings(account).catch(() => [])
  const names = new Map([...renamings].map(([id, all]) => [id, all.at(-1)?.name ?? '']))
  namesByHome.set(key, { stamp, names })
  return names
}
