import { readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { approachGate } from '../../../../src/main/codex/recovery/start-gate.ts'
import { askLoginShell } from '../../../../src/main/process/login-environment.ts'
import { hasStandIns, wsl } from '../../../hosts/stand-ins/systems.ts'
import { codexHome } from '../../../support/codex-home.ts'
import { ageLease, backfillRow, threadIds } from '../../../support/codex-index.ts'
import { currentCodex } from '../../../support/codex-versions.ts'
import { locateIn, openTestRecovery, watchedCodex } from '../../../support/recovery.ts'
import { until } from '../../../support/until.ts'
import { obstructIndexing, wedge } from '../../../support/wedge.ts'

/** A distro whose Codex is on the login PATH alone. The stand-in's files are this system's, so they need no share. */
function distroFor(home, { readsSqlite = true } = {}) {
  const { hosts, host: real, root } = wsl()
  const noting = "fs.writeFileSync(process.env.CODEX_HOME + '/ran-in', process.env.WSL_DISTRO_NAME)"
  const codex = watchedCodex(currentCodex, noting)
  writeFileSync(
    join(root, 'home', '.bash_profile'),
    `PATH='${dirname(codex.executable)}:${dirname(process.execPath)}':$PATH`,
  )
  const which = (name, env) => (readsSqlite || name === 'codex' ? real.which(name, env) : null)
  const host = { ...real, which, outsidePath: (path) => path }

  async function approach(options = {}) {
    const recovery = await openTestRecovery({ ...options, hosts: { ...hosts, get: () => host } })
    const { path } = hosts.locate(`\\\\wsl$\\Ubuntu-24.04${home.path.replaceAll('/', '\\')}`)
    const proxies = Object.entries(home.env).filter(([name]) => name.endsWith('_PROXY'))
    const env = {
      ...(await askLoginShell(recovery.run.children, host, console.error)).env,
      ...Object.fromEntries(proxies),
    }
    const gate = await approachGate(recovery, await recovery.locate({ host, path, env }), { retry: false })
    const reaches = (...phases) => gate.supervisor.until(() => phases.includes(gate.supervisor.status.phase))
    return { ...gate, recovery, reaches }
  }
  return { codex, host, approach }
}

const idsOf = (home) => home.conversations.map(({ id }) => id).sort()

describe.runIf(hasStandIns)('A home in a distro, with real Codex,', () => {
  test('is recovered from a wedge by one claimant inside the distro', async () => {
    const home = codexHome({ conversations: 210, name: `Zoë's $HOME; "codex"` })
    await wedge(home)
    const { codex, approach } = distroFor(home)
    const { supervisor, recovery, reaches } = await approach()
    await reaches('waiting', 'gave-up')
    await supervisor.measured()
    expect(supervisor.status).toMatchObject({
      verdict: { state: 'leased' },
      progress: { filesDone: 200, filesTotal: 210 },
    })
    expect(codex.starts()).toEqual([])
    expect((await locateIn(recovery, home)).key).not.toBe(supervisor.home.key)

    ageLease(home, 0)
    await reaches('idle', 'gave-up')
    expect(supervisor.status).toMatchObject({ verdict: { state: 'ready' }, failure: null })
    expect(threadIds(home)).toEqual(idsOf(home))
    expect(codex.starts()).toEqual(['app-server'])
    expect(readFileSync(join(home.path, 'ran-in'), 'utf8')).toBe('Ubuntu-24.04')
    expect((await recovery.run.children.ledger.read()).records).toEqual([])
  })

  test("is recovered by the claimant's reply where nothing can read SQLite", async () => {
    const home = codexHome({ conversations: 4 })
    await wedge(home, { leaseSecondsLeft: 0 })
    const { supervisor, reaches } = await distroFor(home, { readsSqlite: false }).approach()
    await reaches('idle', 'gave-up')
    expect(supervisor.isOpen).toBe(true)
    expect(supervisor.status.verdict).toMatchObject({
      state: 'uninspectable',
      cause: expect.stringContaining('python3'),
    })
    expect(threadIds(home)).toEqual(idsOf(home))
  })

  test('has its claimant adopted by the next Tender, and stopped from inside', async () => {
    const home = codexHome({ conversations: 2 })
    obstructIndexing(home, 1)
    const { codex, host, approach } = distroFor(home)
    const first = await approach()
    await until(() => backfillRow(home)?.status === 'running')
    const [{ record }] = first.recovery.run.children.living
    expect(await first.supervisor.leaveClaimant()).toBe(true)
    await first.supervisor.releaseLock()

    const second = await approach({ dataFolder: first.recovery.run.dataFolder })
    await second.reaches('claiming', 'waiting', 'gave-up')
    expect(second.recovery.run.children.living.map((child) => child.record.leader)).toEqual([record.leader])
    second.recovery.halt()
    expect(await second.recovery.run.children.stopAll()).toEqual([])
    expect(await host.probe(record.leader.pid)).toEqual({ kind: 'gone' })
    expect(codex.starts()).toEqual(['app-server'])
  })
})
