// `thread/delete` removes any file that it finds, so hand-back calls it only where there is none to find.
import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, it } from 'vitest'
import { threadIds, writeIndex } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { wedgedScene } from './fixtures/scene.ts'

it('deletes no row whose conversation has a file anywhere, or went without Codex', async () => {
  const scene = await wedgedScene(currentCodex, { conversations: 6 })
  const { fixture } = scene
  const [copied, restored, parent, child, byHand, deleted] = fixture.conversations
  await scene.recover()
  // As in a copy of a home, whose index points into the original.
  const original = join(tempFolder(), basename(copied.path))
  cpSync(copied.path, original)
  writeIndex(fixture, 'UPDATE threads SET rollout_path = ? WHERE id = ?', original, copied.id)
  writeIndex(fixture, "INSERT INTO thread_spawn_edges VALUES (?, ?, 'closed')", parent.id, child.id)
  const backup = join(tempFolder(), 'backup')
  cpSync(restored.path, backup)

  const user = await scene.onStandBy()
  for (const { id } of [copied, restored, parent, deleted]) await user.on(id, 'delete')
  await user.on(byHand.id, 'read')
  await user.finish()
  rmSync(byHand.path)
  const elsewhere = join(fixture.path, 'sessions', 'restored', basename(restored.path))
  mkdirSync(join(elsewhere, '..'))
  renameSync(backup, elsewhere)

  expect(await scene.standBys.handBack(scene.home)).toMatchObject([{ conversations: 1, kept: null }])
  expect(threadIds(fixture)).toEqual(scene.ids.filter((id) => id !== deleted.id))
  expect([original, elsewhere, child.path].filter((path) => !existsSync(path))).toEqual([])
})
