// Codex makes a name up for a conversation that has none in its index, and stores it just as it stores the user's. A
// stand-by starts with no names, so one of those must not be taken for a renaming.
import { timeOfId } from '../index/history.ts'
import type { Renaming } from '../index/renamings.ts'
import { rolloutIdOf } from '../index/rollout-files.ts'
import { nameOf, type Thread } from '../index/threads.ts'
import type { Change } from './records.ts'
import { turnsIn } from './traces.ts'
import type { Work } from './work.ts'

/** Codex cuts a name that it makes up to this length. */
const MADE_UP_CHARACTERS = 36

/** Codex asks for a name as a turn begins. It gives the start of that request 30 s, and the answer as long. */
const MADE_UP_WITHIN_MS = 60_000

/** Which name a conversation of the stand-by is to have in the real index, where it is called `realName`. */
export async function nameChangeOf(
  work: Work,
  ours: Thread,
  realName: string | null,
  renamings: Renaming[],
): Promise<Pick<Change, 'name' | 'keptName'>> {
  const name = nameOnStandBy(work, ours, renamings.at(-1))
  if (name === null || name === realName) return { name: null }
  const given = work.givenNames[ours.id]
  if (given !== undefined) return { name: name === given && realName !== null ? null : name }

  const index = renamings.findLastIndex((renaming) => renaming.name === name)
  const [before, renaming] = [renamings[index - 1], renamings[index]]
  // Nobody set it: the stand-by has only drawn another title from the first message.
  if (!renaming) return { name: realName !== null && renamings.length > 0 ? null : name }
  // After a clock has stepped back, the time at which the stand-by was made tells nothing.
  const since = work.madeAt <= renaming.at ? work.madeAt : 0
  // Codex fills only a blank. What follows another name from this stand-by is the user's.
  const wasNamedHere = before !== undefined && before.at >= since && before.name !== realName
  const earlier = realName ?? before?.name
  if (!earlier || earlier === name || wasNamedHere || !(await looksMadeUp(work, ours, renaming, since))) return { name }
  // It is set again even where the real index has it, so that Codex's list ends with it too.
  return { name: earlier, keptName: { name: earlier, madeUp: name } }
}

/**
 * In the older format a name is the title, which Codex 0.146.0 may write over as a turn ends. So where the stand-by has
 * no name of its own, one counts that Codex has listed since it was made.
 */
function nameOnStandBy({ givenNames, madeAt }: Work, ours: Thread, listed: Renaming | undefined): string | null {
  const name = nameOf(ours)
  const mayBeLost = ours.history_mode !== 'paginated' && (name === null || name === givenNames[ours.id])
  return mayBeLost && listed?.name && madeAt > 0 && listed.at >= madeAt ? listed.name : name
}

/**
 * Whether a name is short and came just after a turn began. Never for a conversation in the older format, which keeps
 * its name as its title: Codex finds that name in its list.
 */
async function looksMadeUp(work: Work, ours: Thread, { name, at }: Renaming, since: number): Promise<boolean> {
  if (!ours.name || [...name].length > MADE_UP_CHARACTERS) return false
  const starts = (await turnsIn(work.home, work.folder, ours.id, rolloutIdOf(ours.rollout_path))).map(timeOfId)
  return starts.some((start) => start >= since && start <= at && at - start <= MADE_UP_WITHIN_MS)
}
