import { isWithin } from '../../../shared/paths.ts'
import type { Obstacle } from '../../../shared/removal.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import { isSameIdentity } from '../../process/identity.ts'
import type { ChildRecord } from '../../process/ledger.ts'
import { findLeftovers } from '../../process/leftovers.ts'
import type { Run } from '../../process/run.ts'
import { isEmpty, surveyChild } from '../../process/survey.ts'

export function runsIn({ hostId, path }: Workspace): (record: ChildRecord) => boolean {
  return (record) => record.hostId === hostId && record.workspace === path
}

/**
 * Whatever may be alive in a workspace. `visitors` are the ids of other workspaces' children that work in its folder.
 * Before the stop, the children that this run will stop do not count, though what has detached from them does.
 */
export async function occupantsOf(
  run: Run,
  workspace: Workspace,
  when: 'before-stop' | 'after-stop',
  visitors: string[],
): Promise<Obstacle[]> {
  const { children } = run
  const { hostId, path, worktree } = workspace
  const host = run.hosts.get(hostId)
  const isHere = runsIn(workspace)
  const losesItsFolder = ({ id, hostId: other, workspace: folder }: ChildRecord): boolean =>
    worktree !== null && other === hostId && (visitors.includes(id) || (folder !== null && isWithin(folder, path)))

  await run.sweep()
  const leftovers = await findLeftovers(children)
  const { records, unreadable } = await children.ledger.read()

  const obstaclesOf = async (record: ChildRecord): Promise<Obstacle[]> => {
    const willBeStopped = when === 'before-stop' && isHere(record) && children.has(record.id)
    const left = leftovers.filter(
      ({ childId, kind }) => childId === record.id && !(willBeStopped && kind === 'outlasted'),
    )
    if (left.length > 0) return left.map((leftover) => ({ kind: 'leftover', leftover }))
    if (willBeStopped || isEmpty(await surveyChild(record, host))) return []
    const { label, leader, workspace: folder, owner } = record
    const otherTender = !isSameIdentity(owner, children.self)
    return [{ kind: 'in-use', label, pid: leader.pid, folder: folder ?? path, otherTender }]
  }
  // A living child counts even if its record has been deleted from under it.
  const known = new Map([...records, ...children.living.map(({ record }) => record)].map((one) => [one.id, one]))
  const found = await Promise.all(
    [...known.values()].filter((one) => isHere(one) || losesItsFolder(one)).map(obstaclesOf),
  )
  // An unreadable record does not say where its child ran, so it stands in the way of every workspace.
  const unread = unreadable.map(({ id, cause }): Obstacle => {
    const leftover = leftovers.find(({ childId }) => childId === id)
    return leftover ? { kind: 'leftover', leftover } : { kind: 'failed', cause }
  })
  return [...found.flat(), ...unread]
}
