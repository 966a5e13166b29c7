import { stat } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { stampsOf } from '../../../src/main/codex/index/file-stamp.ts'
import { untilPathsChange } from '../../../src/main/codex/index/path-changes.ts'
import { canMountFuse, NEEDS_FUSE, networkDisk } from '../../support/network-disk.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'

it('leaves threads for other files when the mount of the watched ones dies', async ({ skip }) => {
  skip(!canMountFuse(), NEEDS_FUSE)
  const [disk, elsewhere] = [await networkDisk(), tempFolder()]
  // Twice as many as Node has threads for files.
  const paths = Array.from({ length: 8 }, (_, number) => join(disk.folder(number), 'config.toml'))
  const host = { outsidePath: vi.fn((path) => path) }
  const watch = new AbortController()
  const watching = untilPathsChange(host, paths, watch.signal)
  // These queue behind the watch's own first stamps.
  await stampsOf(host, paths, 'manualEdit')
  await disk.become('silent')
  host.outsidePath.mockClear()
  await until(() => host.outsidePath.mock.calls.length >= paths.length)

  let isServed = false
  void stat(elsewhere).then(() => (isServed = true))
  await until(() => isServed, { timeoutMs: 5000 }).finally(() => disk.become('answering'))
  watch.abort()
  await expect(watching).rejects.toThrow('aborted')
})
