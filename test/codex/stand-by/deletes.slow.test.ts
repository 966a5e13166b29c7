import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import { threadIds } from '../../support/codex-index.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { wedgedScene } from './fixtures/scene.ts'

it.each(codexVersions)(
  'leaves the row of a deleted conversation, which Codex $version does not list',
  async (codex) => {
    const scene = await wedgedScene(codex)
    const [deleted, other] = scene.ids
    await scene.recover()
    const user = await scene.onStandBy()
    await user.on(deleted, 'delete')
    await user.finish()

    expect(await scene.standBys.handBack(scene.home)).toMatchObject([{ conversations: 0, kept: null }])
    expect([threadIds(scene.fixture), existsSync(user.standBy.folder)]).toEqual([scene.ids, false])
    const real = await scene.onReal()
    for (const useStateDbOnly of [true, false]) {
      expect((await real.call('thread/list', { useStateDbOnly })).data).toMatchObject([{ id: other }])
    }
  },
)
