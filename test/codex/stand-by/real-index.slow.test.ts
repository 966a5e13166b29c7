// The Codex that makes an empty index has an empty home. On a real index it would write "complete" over unfinished work.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { run } from '../../support/child.ts'
import { codexHome } from '../../support/codex-home.ts'
import { ageLease, backfillRow } from '../../support/codex-index.ts'
import { codexVersions, currentCodex } from '../../support/codex-versions.ts'
import { watchedCodex } from '../../support/recovery.ts'
import { canMount } from '../../support/small-disk.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { wedge } from '../../support/wedge.ts'
import { indexOf, wedgedScene } from './fixtures/scene.ts'

it.each(codexVersions)('keeps Codex $version off the real index even if it drops every option', async (codex) => {
  const { standBys, gate, fixture, recovery } = await wedgedScene(codex)
  recovery.halt()
  ageLease(fixture, 0)
  const lease = backfillRow(fixture)
  const home = { ...gate.home, env: { ...gate.home.env, CODEX_SQLITE_HOME: fixture.path } }
  const { executable } = watchedCodex(codex, "args.splice(0, Infinity, 'app-server')", { onEmptyHome: true })

  const made = await standBys.create({ ...gate, home, executable }).catch(() => null)
  expect(backfillRow(fixture)).toEqual(lease)
  expect(backfillRow(indexOf(made))?.status).toBe('complete')
})

it.runIf(canMount).each(codexVersions)(
  'keeps Codex $version off it under a late pin, or a broken system config',
  async (codex) => {
    const home = codexHome({ conversations: 2 })
    await wedge(home, { codex, leaseSecondsLeft: 0 })
    const lease = backfillRow(home)
    const pin = `sqlite_home = "${home.path}"\n`
    for (const [name, text, outcome] of [
      ['requirements.toml', pin, '/etc/codex/requirements.toml sets sqlite_home'],
      ['managed_config.toml', pin, '/etc/codex/managed_config.toml sets sqlite_home'],
      ['config.toml', `${pin}model = 3\n`, codex === currentCodex ? '/etc/codex/config.toml:2' : 'made'],
    ]) {
      const etc = tempFolder()
      mkdirSync(join(etc, 'codex'))
      writeFileSync(join(etc, 'codex', name), text)
      const script = join(import.meta.dirname, 'fixtures', 'late-system-file.ts')
      const env = { ...home.env, CODEX_SQLITE_HOME: home.path }
      const { stdout, stderr } = await run('unshare', ['--mount', process.execPath, script, codex.binary, etc], { env })
      expect(backfillRow(home)).toEqual(lease)
      expect(stdout + stderr).toContain(outcome)
    }
  },
)

it('keeps no empty index from a wrapper that has put the real home in the place of the empty one', async () => {
  const { standBys, gate, fixture } = await wedgedScene(currentCodex)
  const { executable } = watchedCodex(currentCodex, `process.env.CODEX_HOME = ${JSON.stringify(fixture.path)}`, {
    onEmptyHome: true,
  })
  await expect(standBys.create({ ...gate, executable })).rejects.toMatchObject({ failure: { kind: 'wrong-home' } })
})
