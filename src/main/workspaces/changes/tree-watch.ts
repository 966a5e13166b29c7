import { type FSWatcher, watch } from 'node:fs'
import { join, resolve } from 'node:path'
import { fieldsOf } from '../git/git.ts'
import { foldersAbove } from '../worktrees/files.ts'
import type { Checkout, TreeChanges } from './read-changes.ts'

/** Linux watches one folder at a time, out of an allowance that the user's own tools need too. The shallowest come first. */
const MOST_FOLDERS = 2000

/** Says when a working tree, its index, its HEAD or its base may have changed. It watches nothing in a WSL distro. */
export class TreeWatch {
  readonly #changed: () => void
  readonly #watchers = new Map<string, FSWatcher>()
  #committed: { head: string | null; folders: string[] } = { head: null, folders: [] }
  #isClosed = false

  constructor(changed: () => void) {
    this.#changed = changed
  }

  /** Watches the folders that git knows of, and so none that it ignores. Call it after each look. */
  async follow(
    { git, top, prefix, gitFolder, commonFolder }: Checkout,
    { head, files, tips }: TreeChanges,
  ): Promise<void> {
    if (git.host.id !== 'local') return
    const isRecursive = process.platform !== 'linux'
    if (!isRecursive && head !== null && head !== this.#committed.head) {
      const folders = fieldsOf(await git.run(top, ['ls-tree', '-r', '-d', '-z', '--name-only', head]))
      this.#committed = { head, folders: folders.sort((a, b) => a.split('/').length - b.split('/').length) }
    }
    if (this.#isClosed) return
    const below = isRecursive ? [] : [...foldersAbove(files.map(({ path }) => path)), ...this.#committed.folders]
    // Not the top, which may be the user's whole home.
    const opened = resolve(top, prefix)
    const wanted = new Set([
      gitFolder,
      join(commonFolder, 'reftable'),
      ...tips.flatMap(({ ref }) => (ref.startsWith('refs/') ? join(commonFolder, ref, '..') : [])),
      opened,
      resolve(top),
      ...[...new Set(below)].slice(0, MOST_FOLDERS).map((folder) => join(top, folder)),
    ])
    for (const folder of this.#watchers.keys()) if (!wanted.has(folder)) this.#drop(folder)
    for (const folder of wanted) this.#add(folder, isRecursive && folder === opened)
  }

  close(): void {
    this.#isClosed = true
    for (const folder of this.#watchers.keys()) this.#drop(folder)
  }

  #add(folder: string, recursive: boolean): void {
    if (this.#watchers.has(folder)) return
    try {
      const watcher = watch(folder, { persistent: false, recursive }, (event, name) => {
        // A folder that is deleted and made again needs a new watcher.
        if (event === 'rename' && name) this.#drop(join(folder, name))
        if (!/^\.git([\\/]|$)|(^|[\\/])node_modules[\\/]/.test(name ?? '')) this.#changed()
      })
      this.#watchers.set(
        folder,
        watcher.on('error', () => this.#drop(folder)),
      )
    } catch {
      // The folder has gone, or the allowance is used up. A pane's output still leads to a look.
    }
  }

  #drop(folder: string): void {
    this.#watchers.get(folder)?.close()
    this.#watchers.delete(folder)
  }
}
