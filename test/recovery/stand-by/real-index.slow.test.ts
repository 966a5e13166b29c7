// The Codex that makes an empty index has an empty home. On a real index it would write "complete" over unfinished work.
import { expect, it } from 'vitest'
import { ageLease, backfillRow } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { watchedCodex } from '../../support/recovery.ts'
import { indexOf, wedgedScene } from './fixtures/scene.ts'

it.each(codexVersions)('keeps Codex $version off the real index even if it drops every option', async (codex) => {
  const { standBys, gate, fixture, recovery } = await wedgedScene(codex)
  recovery.halt()
  ageLease(fixture, 0)
  const lease = backfillRow(fixture)
  const home = { ...gate.home, env: { ...gate.home.env, CODEX_SQLITE_HOME: fixture.path } }
  const { executable } = watchedCodex(codex, 'set -- app-server')

  const made = await standBys.create({ ...gate, home, executable }).catch(() => null)
  expect(backfillRow(fixture)).toEqual(lease)
  expect(backfillRow(indexOf(made))?.status).toBe('complete')
})

it('keeps no empty index from a wrapper that has put the real home in the place of the empty one', async () => {
  const { standBys, gate, fixture } = await wedgedScene(currentCodex)
  const { executable } = watchedCodex(currentCodex, `export CODEX_HOME='${fixture.path}'`)
  await expect(standBys.create({ ...gate, executable })).rejects.toMatchObject({ failure: { kind: 'wrong-home' } })
})
