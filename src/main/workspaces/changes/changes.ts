import { EventEmitter } from 'node:events'
import pLimit from 'p-limit'
import type { ChangedFile, ChangeSummary, FileDiff } from '../../../shared/changes.ts'
import { DIFF_REMARKS } from '../../../shared/words/changes.ts'
import { isAnswering, requireAnswer } from '../../hosts/answering.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { Workbench } from '../layout/workbench.ts'
import { diffOf } from './file-diff.ts'
import { type Sources, TrackedTree } from './tracked-tree.ts'

/** What has changed in each workspace. Nothing is looked at before `follow`. */
export class Changes extends EventEmitter<{ change: [] }> {
  readonly #workbench: Workbench
  readonly #sources: Sources
  readonly #trees = new Map<string, TrackedTree>()
  #isClosed = false

  constructor(workbench: Workbench, sources: Sources) {
    super()
    this.#workbench = workbench
    this.#sources = sources
  }

  get summaries(): ChangeSummary[] {
    return [...this.#trees.values()].flatMap(({ summary }) => summary ?? [])
  }

  /** Looks at every workspace, and from then on at each that gives a sign of change. Resolves after the first looks. */
  async follow(): Promise<void> {
    const workbench = this.#workbench
    workbench.on('change', () => this.#match())
    workbench.on('output', (workspaceId) => this.#trees.get(workspaceId)?.noteOutput())
    workbench.on('returned', () => this.#trees.get(workbench.arrangement.activeWorkspaceId ?? '')?.lookSoon())
    // One at a time, but a workspace whose folder does not answer keeps no other waiting.
    const inTurn = pLimit(1)
    const trees = workbench.arrangement.workspaces.map(({ id }) => this.#treeOf(id))
    await Promise.all(
      trees.map(async (tree) => (await isAnswering(tree.folder).catch(() => {}), inTurn(() => tree.look()))),
    )
  }

  /** After a fresh look. Null for a folder outside git. */
  async summaryOf(workspaceId: string): Promise<ChangeSummary | null> {
    const tree = this.#treeOf(workspaceId)
    await tree.look()
    return tree.summary
  }

  /** As of the last look. */
  filesOf(workspaceId: string): ChangedFile[] {
    return this.#treeOf(workspaceId).last?.look.files ?? []
  }

  /** The last look, unless it failed. */
  lookOf(workspaceId: string): TrackedTree['last'] {
    return this.#trees.get(workspaceId)?.last ?? null
  }

  /** The folder from which the paths of `filesOf` count. */
  topOf(workspaceId: string): string | undefined {
    return this.#treeOf(workspaceId).last?.checkout.top
  }

  async diffOf(workspaceId: string, path: string): Promise<FileDiff> {
    const tree = this.#treeOf(workspaceId)
    await requireAnswer(tree.folder)
    const { last } = tree
    const file = last?.look.files.find((changed) => changed.path === path)
    return last && file ? diffOf(last.checkout, last.look, file) : { kind: 'remark', remark: DIFF_REMARKS.gone }
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop looking at changes', () => {
      this.#isClosed = true
      return Promise.all([...this.#trees.values()].map((tree) => tree.close()))
    })
  }

  #match(): void {
    const ids = this.#workbench.arrangement.workspaces.map(({ id }) => id)
    for (const id of ids) if (!this.#trees.has(id)) this.#treeOf(id).lookSoon(0)
    for (const [id, tree] of this.#trees) {
      if (ids.includes(id)) continue
      void tree.close()
      this.#trees.delete(id)
    }
  }

  #treeOf(id: string): TrackedTree {
    const known = this.#trees.get(id)
    if (known) return known
    const workspace = this.#workbench.workspace(id)
    const tree = new TrackedTree(workspace, this.#sources, (hasNewHead) => {
      this.emit('change')
      // This one's branch may be the base of another.
      for (const other of hasNewHead ? this.#trees.values() : [])
        if (other !== tree && other.summary?.repository === tree.summary?.repository) other.lookSoon()
    })
    this.#trees.set(id, tree)
    if (this.#isClosed) void tree.close()
    return tree
  }
}
