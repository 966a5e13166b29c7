import pLimit from 'p-limit'
import type { ChangeSummary } from '../../../shared/changes.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import { isAnswering, NotAnsweringError, untilAnswering } from '../../hosts/answering.ts'
import type { Hosts } from '../../hosts/hosts.ts'
import type { Git } from '../git/git.ts'
import { worktreeState } from '../merging/worktree-state.ts'
import { type Checkout, checkoutOf, type TreeChanges, readChanges } from './read-changes.ts'
import { TreeWatch } from './tree-watch.ts'

/** A look waits this long after a sign of change, and so many times as long as the last one took. */
const PAUSE = { leastMs: 300, perLookMs: 4 }

/** Output is a weak sign. While it leads to looks that find nothing new, the wait after it doubles up to this. */
const OUTPUT_PAUSE = { leastMs: 1000, mostMs: 30_000 }

export interface Sources {
  hosts: Hosts
  git(hostId: string): Promise<Git>
}

/** Keeps one workspace's changes up to date. It runs git only after a sign that they may have changed. */
export class TrackedTree {
  /** Null for a folder outside git, and until the first look. */
  summary: ChangeSummary | null = null
  last: { checkout: Checkout; look: TreeChanges } | null = null
  /** The workspace's, as Tender's own process reaches it. */
  readonly folder: string
  readonly #workspace: Workspace
  readonly #sources: Sources
  readonly #closing = new AbortController()
  readonly #changed: (hasNewHead: boolean) => void
  readonly #watch = new TreeWatch(() => this.lookSoon())
  readonly #inTurn = pLimit(1)
  #due: { at: number; timer: NodeJS.Timeout } | null = null
  #tookMs = 0
  #outputPauseMs = OUTPUT_PAUSE.leastMs
  #hasSeenOutput = false
  #awaitsFolder = false

  constructor(workspace: Workspace, sources: Sources, changed: (hasNewHead: boolean) => void) {
    this.#workspace = workspace
    this.#sources = sources
    this.folder = sources.hosts.get(workspace.hostId).outsidePath(workspace.path)
    this.#changed = changed
  }

  lookSoon(pauseMs = PAUSE.leastMs): void {
    const waitMs = Math.max(pauseMs, this.#tookMs * PAUSE.perLookMs)
    const at = performance.now() + waitMs
    if (this.#closing.signal.aborted || (this.#due && this.#due.at <= at)) return
    clearTimeout(this.#due?.timer)
    const look = (): void => {
      this.#due = null
      if (this.#inTurn.pendingCount === 0) void this.look()
    }
    this.#due = { at, timer: setTimeout(look, waitMs).unref() }
  }

  noteOutput(): void {
    this.#hasSeenOutput = true
    this.lookSoon(this.#outputPauseMs)
  }

  /** A look that begins after this call. Never rejects. */
  look(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#closing.signal.aborted) return
      const [before, head, began] = [JSON.stringify(this.summary), this.last?.look.head, performance.now()]
      await this.#read().catch((error: unknown) => {
        this.summary &&= { ...this.summary, problem: messageOf(error) }
        this.last = null
      })
      this.#tookMs = performance.now() - began
      const hasChanged = JSON.stringify(this.summary) !== before
      if (hasChanged) this.#outputPauseMs = OUTPUT_PAUSE.leastMs
      else if (this.#hasSeenOutput) this.#outputPauseMs = Math.min(OUTPUT_PAUSE.mostMs, this.#outputPauseMs * 2)
      this.#hasSeenOutput = false
      if (hasChanged || head !== this.last?.look.head)
        this.#changed(head !== undefined && head !== this.last?.look.head)
    })
  }

  /** Ends any git of its own, which may be waiting on a dead mount. */
  close(): Promise<void> {
    this.#closing.abort()
    clearTimeout(this.#due?.timer)
    this.#watch.close()
    return this.#inTurn(() => {})
  }

  async #read(): Promise<void> {
    const { id, worktree } = this.#workspace
    await this.#requireAnswer()
    const checkout = await this.#checkout()
    if (!checkout) return void (this.summary = null)
    const { repository } = checkout
    const look = await readChanges(checkout, worktree?.base).catch((error: unknown) => {
      this.summary ??= this.#unchecked(repository)
      throw error
    })
    const { branch, base, totals, revision } = look
    const merge = checkout.gitFolder === checkout.commonFolder ? null : await worktreeState(checkout, look)
    this.last = { checkout, look }
    this.summary = { id, repository, branch, base, revision, ...totals, merge, problem: null }
    await this.#watch.follow(checkout, look)
  }

  /** A folder below the top of a repository is asked about each time, since `git init` makes it one of its own. */
  async #checkout(): Promise<Checkout | null> {
    const { hostId, path } = this.#workspace
    const known = this.last?.checkout ?? null
    if (known?.prefix === '') return known
    const now = await checkoutOf((await this.#sources.git(hostId)).with({ signal: this.#closing.signal }), path)
    return now && now.gitFolder !== known?.gitFolder ? now : known
  }

  /** Rejects for a folder that does not answer, and looks again once it does. */
  async #requireAnswer(): Promise<void> {
    const { signal } = this.#closing
    if (await isAnswering(this.folder, { signal })) return
    if (!this.#awaitsFolder) {
      this.#awaitsFolder = true
      const lookAgain = (): Promise<void> => ((this.#awaitsFolder = false), this.look())
      untilAnswering(this.folder, signal).then(lookAgain, () => (this.#awaitsFolder = false))
    }
    this.summary ??= this.#unchecked(this.#workspace.worktree?.repository ?? this.#workspace.path)
    throw new NotAnsweringError(this.folder)
  }

  /** For a first look that fails, which must not read as a folder outside git. */
  #unchecked(repository: string): ChangeSummary {
    const { id, worktree } = this.#workspace
    const nothing = { revision: '', files: 0, added: 0, removed: 0, merge: null, problem: null }
    return { id, repository, branch: worktree?.branch ?? null, base: worktree?.base ?? 'HEAD', ...nothing }
  }
}
