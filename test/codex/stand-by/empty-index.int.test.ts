import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { StandBys } from '../../../src/main/codex/stand-by/stand-bys.ts'
import { backfillRow } from '../../support/codex-index.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { openTestRecovery, watchedCodex } from '../../support/recovery.ts'
import { indexOf, wedgedScene } from './fixtures/scene.ts'

it('starts Codex once for each build, copies its empty index, and removes those of builds that are gone', async () => {
  const { standBys, recovery, gate } = await wedgedScene(currentCodex)
  const { dataFolder } = recovery.run
  const all = () =>
    readdirSync(join(dataFolder, 'empty-indexes')).map((name) => join(dataFolder, 'empty-indexes', name))
  const [ofGate] = all()
  const kept = () => all().filter((path) => path !== ofGate)
  const [codex, uninstalled] = [1, 2].map(() => watchedCodex(currentCodex, '', { onEmptyHome: true }))
  const watched = { ...gate, executable: codex.executable }
  const others = new StandBys(await openTestRecovery({ dataFolder }))
  await expect(standBys.create({ ...watched, home: { ...gate.home, pinnedBy: '/etc/admin.toml' } })).rejects.toThrow(
    '/etc/admin.toml sets sqlite_home',
  )
  expect(codex.starts()).toEqual([])

  const both = [standBys, others].map((tender) => tender.create({ ...gate, executable: uninstalled.executable }))
  const made = await Promise.all(both)
  expect(kept()).toHaveLength(1)
  rmSync(uninstalled.executable)

  made.push(await standBys.create(watched), await others.create(watched))
  expect([codex.starts().length, kept().length]).toEqual([1, 1])

  appendFileSync(codex.executable, '\n')
  made.push(await standBys.create(watched))
  expect([codex.starts().length, kept().length]).toEqual([2, 1])

  const [path] = kept()
  writeFileSync(path, readFileSync(path, 'utf8').replace(/("state_5.sqlite": ".{100}).{8}/, '$1AAAAAAAA'))
  made.push(await standBys.create(watched))
  expect(codex.starts()).toHaveLength(3)
  expect(made.map((standBy) => backfillRow(indexOf(standBy))?.status)).toEqual(Array(6).fill('complete'))
})
