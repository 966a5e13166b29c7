// What a stand-by changed is told from evidence that no clock has a part in.
import { rmSync, statSync, utimesSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, it, vi } from 'vitest'
import { threadIds } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { writeConversations } from '../../support/conversations.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { type Scene, wedgedScene } from './fixtures/scene.ts'

/** Makes a stand-by while Tender's clock stands at `now`. Codex and the files keep the true time. */
async function onStandByAt(scene: Scene, now: number) {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(now)
  return scene.onStandBy().finally(() => clock.mockRestore())
}

it('leaves alone what happened just before the stand-by was made, though its stamps are no earlier', async () => {
  const scene = await wedgedScene(currentCodex, { conversations: 1 })
  const { standBys, home, fixture } = scene
  const [lost] = writeConversations(fixture.path, { count: 1, first: 500, cwd: fixture.project })
  await scene.recover()
  const real = await scene.onReal()
  rmSync(lost.path)
  const shown = await real.begin('shown', REWINDABLE)

  // The millisecond in which the file went. A file's time has a fraction, and the clock has none.
  const user = await onStandByAt(scene, Math.floor(statSync(dirname(lost.path)).mtimeMs))
  await user.call('thread/list', {})
  await user.finish()
  await real.rewind(shown, 'regretted')
  await real.exit()

  expect(await standBys.handBack(home)).toMatchObject([{ conversations: 0, forks: [], kept: null }])
  expect(threadIds(fixture)).toEqual([scene.ids[0], lost.id, shown])
})

it('hands back a rewind after the clock has stepped back by two minutes', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, fixture } = scene
  const user = await onStandByAt(scene, Date.now() + 120_000)
  const id = await user.begin('before', REWINDABLE)
  await scene.recover()
  await user.rewind(id, 'regretted')
  await user.say(id, 'after')
  await user.finish()

  const [report] = await standBys.handBack(home)
  expect(report).toMatchObject({ conversations: 1, forks: [{ from: id }], kept: null })
  const fork = report.forks[0].to
  expect(threadIds(fixture)).toEqual([...scene.ids, id, fork])
  expect(await scene.heardOnResume(fork)).toEqual(['before', 'after'])

  // A new date alone, as a copy gives, is not going on with the original. A turn is, whatever its date.
  const original = String(scene.row(id).rollout_path)
  utimesSync(original, new Date('2100-01-01'), new Date('2100-01-01'))
  expect(await standBys.resumable(home, id)).toBe(fork)
  await scene.heardOnResume(id)
  utimesSync(original, 0, 0)
  expect(await standBys.resumable(home, id)).toBe(id)
})
