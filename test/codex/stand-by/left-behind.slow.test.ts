// A stand-by that ends after the index is ready, with nobody there to hand it back, as when its terminal is closed.
import { existsSync } from 'node:fs'
import { expect, it } from 'vitest'
import { testApp } from '../../app/fixtures/test-app.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { wedgedScene } from './fixtures/scene.ts'

it('is a finding of status and doctor, and the running app hands it back', async () => {
  const scene = await wedgedScene(currentCodex)
  const user = await scene.onStandBy()
  await scene.recover()
  const variables = { ...scene.fixture.env, TENDER_CODEX: currentCodex.binary }
  const app = await testApp({ dataFolder: scene.recovery.run.dataFolder, variables })
  const found = async (command) =>
    JSON.parse((await scene.tender(command, '--json')).stdout).findings.filter(({ kind }) => kind === 'not-put-back')
  const id = await user.begin('late')
  await app.homes.look()
  expect([await found('doctor'), scene.row(id)]).toEqual([[], undefined])

  await user.finish()
  for (const command of ['status', 'doctor'])
    expect(await found(command)).toMatchObject([{ fixable: true, paths: [user.standBy.folder] }])
  await app.homes.look()
  expect([scene.row(id)?.id, existsSync(user.standBy.folder), await found('doctor')]).toEqual([id, false, []])
})
