import { existsSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { checkHome } from '../../../src/main/codex/doctor/check-home.ts'
import { measure } from '../../../src/main/codex/index/folder-sizes.ts'
import { run } from '../../support/child.ts'
import { codexHome } from '../../support/codex-home.ts'
import { locateIn, openTestRecovery } from '../../support/recovery.ts'
import { isPosix } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { tender, tenderEnv } from '../../support/tender.ts'
import { makeReady } from '../../support/wedge.ts'

/** A sparse file, which takes no room. */
function large(root, name, bytes = 1.5e9) {
  const path = join(root, name)
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, '')
  truncateSync(path, bytes)
  return path
}

async function bulkIn(fixture) {
  const recovery = await openTestRecovery()
  const findings = await checkHome(recovery, await locateIn(recovery, fixture), { depth: 'cheap' })
  return findings.filter(({ kind }) => kind === 'bulk')
}

// NTFS would write a sparse file out in full.
it.runIf(isPosix)('names abandoned clones, with a command that frees them and nothing else', async () => {
  const home = codexHome({ conversations: 2, name: "Zoë's $home *" })
  await makeReady(home)
  const staging = join(home.path, '.tmp', 'marketplaces', '.staging')
  for (const clone of ['a', 'b', 'c']) large(staging, `marketplace-upgrade-${clone}/.git/objects/pack`, 7e8)
  const installed = large(home.path, '.tmp/marketplaces/tools/plugin.json', 100)
  const env = tenderEnv(home, { SHELL: '/bin/sh' })

  const { code, stdout } = await tender(['doctor', '--json'], env)
  const { findings } = JSON.parse(stdout)
  const finding = { kind: 'bulk', summary: expect.stringContaining('2.1 GB'), paths: [staging], fixable: false }
  expect([code, findings]).toMatchObject([1, [finding]])
  expect((await tender(['doctor'], env)).stdout).not.toContain('--fix')
  await tender(['doctor', '--fix'], env)
  expect(existsSync(staging)).toBe(true)

  expect(await run('/bin/sh', ['-c', findings[0].command], { env })).toMatchObject({ code: 0 })
  expect([staging, installed, home.conversations[0].path].map(existsSync)).toEqual([false, true, true])
  expect((await tender(['doctor'], env)).code).toBe(0)
})

it.runIf(isPosix)('names other bulk too, and gives no command for what may be work', async () => {
  const home = codexHome()
  const [log, , , earlierLog] = [
    'log/codex-tui.log',
    'db-backups/sqlite-1-0/state_5.sqlite',
    'worktrees/a/data',
    'logs_1.sqlite',
  ].map((name) => large(home.path, name))
  const found = (await bulkIn(home)).map(({ paths, severity, command }) => [paths[0], severity, command !== null])
  expect(found.sort()).toEqual([
    [join(home.path, 'db-backups'), 'info', true],
    [log, 'warning', true],
    [earlierLog, 'info', false],
    [join(home.path, 'worktrees'), 'info', false],
  ])
})

it.runIf(isPosix)('counts neither history nor what a link leads to', async () => {
  const home = codexHome({ config: 'sqlite_home = "db"\n' })
  for (const name of ['sessions/2026/big', 'archived_sessions/big', 'history.jsonl', 'db/thread_history_1.sqlite'])
    large(home.path, name)
  const outside = dirname(large(tempFolder(), 'big'))
  mkdirSync(join(home.path, 'skills'))
  for (const name of ['skills/linked', 'db-backups']) symlinkSync(outside, join(home.path, name))
  expect(await bulkIn(home)).toEqual([])
})

it('stops measuring a folder at its limit, and says so', () => {
  const [many, few] = [tempFolder(), tempFolder()]
  for (let file = 0; file < 30; file++) writeFileSync(join(many, String(file)), 'x')
  writeFileSync(join(few, 'one'), 'xx')
  expect(measure([many, few, join(few, 'none')], { entries: 10 })).toEqual([
    { bytes: 10, isPartial: true },
    { bytes: 2, isPartial: false },
    { bytes: 0, isPartial: false },
  ])
})
