import { messageOf } from '../../shared/errors.ts'
import type { Obstacle, RemovalOutcome } from '../../shared/removal.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Environment } from '../hosts/host.ts'
import { isSameIdentity } from '../process/identity.ts'
import type { ChildRecord } from '../process/ledger.ts'
import { findLeftovers } from '../process/leftovers.ts'
import type { Run } from '../process/run.ts'
import { isEmpty, surveyChild } from '../process/survey.ts'
import { findGit } from './git.ts'
import { folderExists, foldersAround, whileSealed } from './seal.ts'
import { deleteWorktree, unlistWorktree, unsavedWork } from './worktree.ts'

export type { RemovalOutcome }

export interface RemovalOptions {
  env: Environment
  /** The user has agreed to lose uncommitted work. */
  discardChanges: boolean
}

/** Seals the workspace, ends what runs in it, and then deletes it if it is a worktree of Tender's. Never rejects. */
export async function removeWorkspace(
  run: Run,
  workspace: Workspace,
  options: RemovalOptions,
): Promise<RemovalOutcome> {
  const reasons = await whileSealed(run, workspace, () => remove(run, workspace, options)).catch(
    (error: unknown): Obstacle[] => [{ kind: 'failed', cause: messageOf(error) }],
  )
  return reasons.length === 0 ? { kind: 'removed' } : { kind: 'refused', reasons }
}

async function remove(run: Run, workspace: Workspace, { env, discardChanges }: RemovalOptions): Promise<Obstacle[]> {
  const { hostId, path, worktree } = workspace
  if (!worktree) return vacate(run, workspace)
  if (!(await folderExists(run.hosts.get(hostId), path))) {
    // Only tidying: git, or the repository, may be gone as well.
    await findGit(run, hostId, env)
      .then((git) => unlistWorktree(git, path, worktree.repository))
      .catch((error: unknown) => run.log(`Could not take ${path} off git's list of worktrees`, error))
    return vacate(run, workspace)
  }

  const git = await findGit(run, hostId, env)
  const objections = async (): Promise<Obstacle[]> => {
    const work = await unsavedWork(git, path, worktree.repository)
    return work && !discardChanges ? [work] : []
  }
  // Once before the stop, so that a refusal costs nobody their panes, and once after, when nothing can write any more.
  for (const step of [objections, () => vacate(run, workspace), objections]) {
    const obstacles = await step()
    if (obstacles.length > 0) return obstacles
  }
  await deleteWorktree(git, path, worktree.repository, discardChanges)
  return []
}

/** Stops this run's children in the workspace, and gives whatever may still be alive there. */
async function vacate(run: Run, { hostId, path, worktree }: Workspace): Promise<Obstacle[]> {
  const { children } = run
  const host = run.hosts.get(hostId)
  const isHere = (record: ChildRecord): boolean => record.hostId === hostId && record.workspace === path
  const losesItsFolder = ({ hostId: id, workspace }: ChildRecord): boolean =>
    worktree !== null && id === hostId && workspace !== null && foldersAround(host, workspace).includes(path)

  await Promise.all([children.stopAll(isHere), run.sweep()])
  const leftovers = await findLeftovers(children)
  const { records, unreadable } = await children.ledger.read()

  const obstaclesOf = async (record: ChildRecord): Promise<Obstacle[]> => {
    const left = leftovers.filter(({ childId }) => childId === record.id)
    if (left.length > 0) return left.map((leftover) => ({ kind: 'leftover', leftover }))
    if (isEmpty(await surveyChild(record, host))) return []
    const { label, leader, workspace, owner } = record
    const otherTender = !isSameIdentity(owner, children.self)
    return [{ kind: 'in-use', label, pid: leader.pid, folder: workspace ?? path, otherTender }]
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
