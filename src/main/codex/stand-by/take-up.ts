// Until the hand-back, only its own stand-by knows a conversation's rewinds, name, pin and goal. So it goes on there.
import { CANNOT_RESUME, doubtText } from '../../../shared/codex/words/stand-by.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import { databasesIn } from '../index/databases.ts'
import { rolloutExists, rolloutIdOf } from '../index/rollout-files.ts'
import { Threads } from '../index/threads.ts'
import { hasWorkedOn, mayHaveRewound, whatIsUsing } from './in-use.ts'
import { indexOfAnotherBuild } from './own-server.ts'
import { type ListedRecord, type StandByRecord, StandByRecords } from './records.ts'
import { CannotResume, type Conversation } from './resume.ts'
import { transcriptOffsets } from './traces.ts'
import { type Pause, withHandBackLock } from './waits.ts'

/** Whether a stand-by holds work on a conversation that the real index lacks. */
export type Holding =
  | { kind: 'none' }
  /** No Codex runs on the stand-by that worked on it last. */
  | { kind: 'ended'; record: StandByRecord }
  | { kind: 'in-use'; refusal: string }

/** Leaves out the stand-by `ownId`. */
export async function holdingOf(run: Run, home: Home, conversation: Conversation, ownId?: string): Promise<Holding> {
  const { asked, id } = conversation
  const holders: { record: ListedRecord; bytes: number }[] = []
  for (const record of await new StandByRecords(run, home).list()) {
    if (record.id === ownId || !(await exists(home, record.folder))) continue
    if ((await hasWorkedOn(home, record, id)) || (asked !== id && (await hasWorkedOn(home, record, asked))))
      holders.push({ record, bytes: await bytesReadOf(home, record, conversation) })
  }
  // Codex's picker lets several work on one conversation. The last to do so has read the most of it.
  const last = holders.toSorted((a, b) => a.bytes - b.bytes).at(-1)?.record
  for (const { record } of holders) {
    const mayHaveItOpen = record === last || ('resumes' in record.stage && record.stage.resumes === id)
    const use = mayHaveItOpen ? await whatIsUsing(run, home, record) : null
    if (use) return { kind: 'in-use', refusal: 'pid' in use ? CANNOT_RESUME.held : doubtText(use) }
  }
  return last ? { kind: 'ended', record: last } : { kind: 'none' }
}

/** Takes ownership of the stand-by that holds a conversation, and gives its record. Null if a new one will do. */
export async function takeUp(
  run: Run,
  home: Home,
  conversation: Conversation,
  pause: Pause,
): Promise<StandByRecord | null> {
  if ((await holdingOf(run, home, conversation)).kind === 'none') return null
  // A hand-back picks its stand-bys under this lock, and deletes them before it lets go.
  return withHandBackLock(run, home, pause, async () => {
    const holding = await holdingOf(run, home, conversation)
    if (holding.kind === 'none') return null
    if (holding.kind === 'in-use') throw new CannotResume(holding.refusal)
    const { record } = holding
    const fault = await whyNotReusable(home, record, conversation.id).catch(messageOf)
    if (fault !== null) {
      // The turns are in the conversation's file. Its own hand-back still brings the rest.
      if (!(await mayHaveRewound(home, record, conversation.id))) return null
      throw new CannotResume(CANNOT_RESUME.notTakenUp(record.folder, fault))
    }
    const stage = { kind: 'open', owner: run.children.self, resumes: conversation.id } as const
    const open = { ...record, stage }
    await new StandByRecords(run, home).write(open)
    return open
  })
}

/** Why Codex must not run on a stand-by again. Null if it may. */
async function whyNotReusable(home: Home, { stage, folder }: StandByRecord, id: string): Promise<string | null> {
  const { host, reader } = home
  if (stage.kind !== 'open') return 'Part of its work is in the history index already.'
  if (await indexOfAnotherBuild(home, folder)) return 'It was made by another version of Codex.'
  // Rejects if its index is missing or unfinished.
  const thread = await (await Threads.in(home, folder)).find(id)
  if (thread && !(await rolloutExists(home, thread.rollout_path))) return "The conversation's file has been moved."
  // Codex would discard a damaged database unasked.
  for (const name of await databasesIn(home, folder)) {
    const damage = await reader.findDamage(host.path.join(folder, name))
    if (damage) return `Its ${name} is damaged: ${damage}`
  }
  return null
}

/** How much of a conversation a stand-by has read. One that cannot be read counts as having read the most. */
async function bytesReadOf(home: Home, { folder }: StandByRecord, { files }: Conversation): Promise<number> {
  const read = await transcriptOffsets(home, folder).catch(() => null)
  return read ? files.reduce((sum, path) => sum + (read.get(rolloutIdOf(path)) ?? 0), 0) : Number.MAX_SAFE_INTEGER
}
