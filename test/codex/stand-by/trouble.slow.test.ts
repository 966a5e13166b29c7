// Whatever holds a hand-back up is named, and costs no work.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { AppServer } from '../../../src/main/codex/app-server/app-server.ts'
import { StandBys } from '../../../src/main/codex/stand-by/stand-bys.ts'
import { handBackLock } from '../../../src/main/codex/stand-by/waits.ts'
import type { StandByWait } from '../../../src/shared/codex/stand-by.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery } from '../../support/recovery.ts'
import { canMount, smallDisk } from '../../support/small-disk.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { startTender, tenderEnv } from '../../support/tender.ts'
import { until } from '../../support/until.ts'
import { REWINDABLE } from './fixtures/codex-client.ts'
import { type Scene, wedgedScene } from './fixtures/scene.ts'

/** A finished stand-by, on which the first conversation was given a name. */
async function named(scene: Scene, name: string) {
  const user = await scene.onStandBy()
  await user.on(scene.ids[0], 'name/set', { name })
  await user.finish()
  return user.standBy
}

const nameIn = (scene: Scene) => scene.row(scene.ids[0]).title

it('hands back from a data folder that was moved or copied, and leaves the other copy alone', async () => {
  const scene = await wedgedScene(currentCodex)
  await scene.recover()
  const { folder } = await named(scene, 'Moved')
  const [copy, moved] = [join(tempFolder(), 'copy'), join(tempFolder(), 'moved')]
  const handBackFrom = async (dataFolder: string) => {
    const recovery = await openTestRecovery({ dataFolder, executable: currentCodex.binary })
    return new StandBys(recovery).handBack(await locateIn(recovery, scene.fixture))
  }
  for (const place of [copy, moved]) cpSync(scene.recovery.run.dataFolder, place, { recursive: true })
  // As after a move, nothing is at the place that the record names.
  const aside = join(tempFolder(), 'aside')
  renameSync(folder, aside)
  expect(await handBackFrom(moved)).toMatchObject([{ conversations: 1, kept: null }])
  expect(nameIn(scene)).toBe('Moved')

  renameSync(aside, folder)
  expect(await handBackFrom(copy)).toMatchObject([{ kept: null }])
  expect(existsSync(join(folder, 'state_5.sqlite'))).toBe(true)
})

it('fails `recover` over a record that cannot be read, and hands back once the file that it names is gone', async () => {
  const scene = await wedgedScene(currentCodex)
  await scene.recover()
  const { folder } = await named(scene, 'Held up')
  const record = `${folder}.json`
  const child = join(scene.recovery.run.dataFolder, 'children', `${'0'.repeat(32)}.json`)
  const stored = readFileSync(record, 'utf8')
  const keptOver = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) })

  writeFileSync(child, '')
  expect(await scene.tender('recover')).toMatchObject(keptOver(`delete ${child}`))
  rmSync(child)
  writeFileSync(record, JSON.stringify({ version: 99 }))
  expect(await scene.standBys.handBack(scene.home)).toMatchObject([
    { kept: { folder, reason: { kind: 'failed', cause: expect.stringContaining('newer Tender') } } },
  ])
  writeFileSync(record, stored.slice(0, 60))
  expect(await scene.tender('recover')).toMatchObject(keptOver(`delete ${record}`))
  expect(nameIn(scene)).not.toBe('Held up')

  rmSync(record)
  expect(await scene.tender('recover')).toMatchObject({ code: 0 })
  expect([nameIn(scene), readdirSync(dirname(folder))]).toEqual(['Held up', []])
})

it('checks the real index at most once and starts one Codex for several stand-bys, in the order of their making', async () => {
  const scene = await wedgedScene(currentCodex)
  await scene.recover()
  for (const [at, name] of ['First', 'Second', 'Third\u2028line'].entries()) {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() - at * 60_000)
    const standBy = await scene.standBys.create(scene.gate).finally(() => clock.mockRestore())
    const user = await scene.onStandBy(standBy)
    await user.on(scene.ids[0], 'name/set', { name })
    await user.begin(`a prompt\u2028with a line separator`)
    await user.finish()
  }
  const checks = vi.spyOn(scene.home.reader, 'findDamage')
  const starts = vi.spyOn(AppServer, 'start')

  expect(await scene.standBys.handBack(scene.home)).toMatchObject(Array(3).fill({ conversations: 2, kept: null }))
  expect(checks.mock.calls.filter(([database]) => database === scene.fixture.database).length).toBeLessThan(2)
  expect(starts).toHaveBeenCalledTimes(1)
  expect(nameIn(scene)).toBe('Third\u2028line')
})

it('names the process that it waits for, to its caller and on the standard error of a command', async () => {
  const scene = await wedgedScene(currentCodex)
  const { standBys, home, recovery } = scene
  await scene.recover()
  const user = await scene.onStandBy()
  const id = await user.begin('open', REWINDABLE)
  const lock = handBackLock(recovery.run, home)
  await lock.acquire()
  vi.spyOn(recovery.run, 'log').mockReturnValue()

  const waits: StandByWait[] = []
  const resuming = standBys.resumable(home, id, undefined, (wait) => waits.push(wait))
  await until(() => waits.length === 1)
  await user.exit()
  await until(() => waits.length === 2)
  await standBys.release(user.standBy)
  await until(() => waits.length === 3)
  expect(waits).toEqual([
    { kind: 'codex', pid: user.pid },
    { kind: 'tender', pid: process.pid },
    { kind: 'lock', pid: process.pid, suspended: false },
  ])

  const env = tenderEnv(scene.fixture, { TENDER_DATA_DIR: recovery.run.dataFolder, TENDER_CODEX: currentCodex.binary })
  const recover = startTender(['recover'], env)
  await until(() => recover.output.stderr.includes(`Waiting for Tender, process ${process.pid}`))
  await lock.release()
  expect([await resuming, (await recover.ended).code]).toEqual([id, 0])
})

it.runIf(canMount)(
  'says that the data folder is full, lets go of the lock, and finishes once there is space',
  async () => {
    const disk = smallDisk(32)
    const scene = await wedgedScene(currentCodex, { dataFolder: join(disk.path, 'data') })
    const { standBys, home } = scene
    await scene.recover()
    await named(scene, 'In the end')
    const full = [{ kept: { reason: { kind: 'failed', cause: expect.stringMatching(/data folder.* is full/) } } }]

    let free = disk.fill()
    expect(await standBys.handBack(home)).toMatchObject(full)
    free()

    // Now it fills once the lock is held, and Codex has done its part.
    const { request } = AppServer.prototype
    const spy = vi.spyOn(AppServer.prototype, 'request').mockImplementation(async function (this: AppServer, ...args) {
      const result = await request.apply(this, args)
      if (args[0] === 'thread/name/set') free = disk.fill()
      return result
    })
    expect(await standBys.handBack(home)).toMatchObject(full)
    spy.mockRestore()
    free()

    expect(await scene.tender('recover')).toMatchObject({ code: 0, stderr: expect.stringContaining('Brought 1') })
    expect(nameIn(scene)).toBe('In the end')

    const standBy = await standBys.create(scene.gate)
    free = disk.fill()
    await expect(standBys.release(standBy)).rejects.toThrow('ENOSPC')
    free()
    await scene.recovery.run.saves.flush()
    expect(await standBys.handBack(home)).toMatchObject([{ standBy: standBy.id, kept: null }])
  },
)
