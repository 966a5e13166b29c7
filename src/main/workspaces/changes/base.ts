// What a working tree is compared with. A base is a branch and its copies on the remotes together, since any of them
// may be the newest, and a worktree may have been rebased on any.
import { answerOf, type Git } from '../git/git.ts'
import { tipOf } from '../worktrees/repository.ts'

/** A fork's clone has both. A branch of the same name on another remote, such as one to deploy to, is no base. */
const USUAL_REMOTES = ['origin', 'upstream']

const MAIN_LINES = USUAL_REMOTES.map((remote) => `refs/remotes/${remote}/HEAD`)

export interface BaseTip {
  /** In full. For a base that is no branch, its name. */
  ref: string
  commit: string
}

export interface Base {
  name: string
  /** The local branch first, if there is one. Empty if there is no base but the last commit. */
  tips: BaseTip[]
  /** The newest commit that the working tree shares with any of them. Before the first commit, the empty tree. */
  against: string
}

/**
 * `chosen` is the base that the worktree was made from, if Tender made it. Another linked worktree is compared with the
 * main one's branch, and the main one with its upstream or else its last commit.
 */
export async function baseOf(git: Git, top: string, repository: string, chosen?: string): Promise<Base> {
  const usual = (): Promise<string | null> =>
    top === repository
      ? answerOf(git, top, ['rev-parse', '--abbrev-ref', '@{upstream}'])
      : answerOf(git, repository, ['symbolic-ref', '--short', 'HEAD'])
  for (const find of [async () => chosen, usual]) {
    const name = await find()
    if (!name) continue
    let tips = await branchTips(git, top, name)
    if (tips.length === 0 && name === chosen) {
      const commit = await answerOf(git, top, ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`])
      // A tag or a commit never moves, so the work is rebased on a branch, and merged into one.
      if (commit) tips = [{ ref: name, commit }, ...(await branchTips(git, top, (await usual()) ?? ''))]
    } else if (name === chosen && !tips.some((tip) => shortNameOf(tip) === name) && !(await tipOf(git, top, name))) {
      // The local branch has been deleted, and the copies that it has left are likely to move no more.
      tips.push(...(await branchTips(git, top, (await usual()) ?? '')))
    }
    const commits = tips.map(({ commit }) => commit)
    const against = commits.length > 0 && (await answerOf(git, top, ['merge-base', 'HEAD', ...commits]))
    if (against) return { name, tips, against }
  }
  const head = await answerOf(git, top, ['rev-parse', '--verify', '--quiet', 'HEAD'])
  return { name: 'HEAD', tips: [], against: head ?? (await git.run(top, ['hash-object', '-t', 'tree', '--stdin'])) }
}

export function shortNameOf({ ref }: BaseTip): string {
  return ref.replace(/^refs\/(heads|remotes)\//, '')
}

/** The tips of a local or a remote branch and of its copies, less the branch that is checked out in `cwd`. */
export async function branchTips(git: Git, cwd: string, name: string): Promise<BaseTip[]> {
  const copiesOf = (branch: string): string[] => [
    `refs/heads/${branch}`,
    ...USUAL_REMOTES.map((remote) => `refs/remotes/${remote}/${branch}`),
  ]
  const [asLocal, asRemote] = [copiesOf(name), copiesOf(name.slice(name.indexOf('/') + 1))]
  const remote = `refs/remotes/${name}`
  const found = await readRefs(git, cwd, [...asLocal, remote, ...asRemote, ...MAIN_LINES])
  const [local = '', ...copies] = found.has(remote) && !found.has(`refs/heads/${name}`) ? asRemote : asLocal
  const upstream = found.get(local)?.upstream ?? ''
  // A branch that follows a local one is stacked on it, and is no copy of it.
  const followed = upstream.startsWith('refs/remotes/') ? [upstream] : []
  if (followed.some((ref) => !found.has(ref)))
    for (const [ref, one] of await readRefs(git, cwd, followed)) found.set(ref, one)
  // A branch that is compared with its own pushed copy shares more with the main line, once it is rebased on that.
  const mainLines = found.get(local)?.isCheckedOut ? MAIN_LINES : []
  // A remote's HEAD may be only another name for one of the copies.
  const refs = [local, ...followed, remote, ...copies]
  const otherMainLines = mainLines.filter((ref) => !refs.includes(found.get(ref)?.pointsAt ?? ''))
  return [...new Set([...refs, ...otherMainLines])].flatMap((ref) => {
    const one = found.get(ref)
    return one && !one.isCheckedOut ? { ref, commit: one.commit } : []
  })
}

async function readRefs(
  git: Git,
  cwd: string,
  refs: string[],
): Promise<Map<string, { commit: string; upstream: string; pointsAt: string; isCheckedOut: boolean }>> {
  const format = '--format=%(refname) %(objectname) %(upstream) %(symref) %(HEAD)'
  const listing = await git.run(cwd, ['for-each-ref', format, ...refs])
  return new Map(
    listing.split('\n').map((line) => {
      const [ref = '', commit = '', upstream = '', pointsAt = '', mark] = line.split(' ')
      return [ref, { commit, upstream, pointsAt, isCheckedOut: mark === '*' }]
    }),
  )
}
