import { cpSync, existsSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { applyRemedy } from '../../../src/main/codex/doctor/repair/mend-home.ts'
import { run } from '../../support/child.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { locateIn, openTestRecovery } from '../../support/recovery.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import * as faults from './fixtures/faults.ts'
import { conversationFiles, type Copy, type UsedHome, usedHome } from './fixtures/used-home.ts'

describe.each(codexVersions)('Codex $version', (codex) => {
  let used: UsedHome
  let home: Copy
  beforeAll(async () => void (used = await usedHome(codex)))
  beforeEach(() => void (home = used.fresh()))

  const DAMAGE = {
    'the tables of state_5': ['state_5.sqlite', faults.corruptTables],
    'one leaked page in state_5': ['state_5.sqlite', faults.leakPage],
    thread_history_1: ['thread_history_1.sqlite', faults.corruptTables],
    goals_1: ['goals_1.sqlite', faults.corruptTables],
  } as const

  it.each(Object.entries(DAMAGE))(
    'damaged-database: %s stays until the user sets it aside',
    async (_, [name, damage]) => {
      const path = join(home.path, name)
      await home.withCodex((client) =>
        client.on(home.ids.paginated, 'goal/set', { objective: 'Ship', status: 'paused' }),
      )
      expect((await home.doctor()).findings).toEqual([])
      damage(home, name)
      const [files, bytes] = [conversationFiles(home), readFileSync(path)]

      const { code, findings } = await home.doctor('--fix')
      expect([code, findings]).toMatchObject([
        1,
        [{ kind: 'damaged-database', severity: 'error', paths: [path], fixable: false }],
      ])
      await faults.runAsUser(home, findings[0].command)
      const [backup] = globSync(`db-backups/*/${name}`, { cwd: home.path })
      expect(readFileSync(join(home.path, backup!)).equals(bytes)).toBe(true)
      expect(globSync(`${name}*`, { cwd: home.path })).toEqual([])

      expect(await home.tender('recover')).toMatchObject({ code: 0, stdout: expect.stringContaining('is ready') })
      expect(conversationFiles(home)).toEqual(files)
      expect(home.row(home.ids.legacy)).toMatchObject({ title: 'Parser' })
      const { goal } = await home.withCodex((client) => client.on(home.ids.paginated, 'goal/get'))
      expect(goal).toMatchObject({ objective: 'Ship' })
      expect(await home.heardOnResumingAll()).toEqual(home.turns)
    },
  )

  it('damaged-database: first names the process that has the file open', async () => {
    faults.corruptTables(home, 'thread_history_1.sqlite')
    await home.withCodex(async (client) => {
      await client.on(home.ids.paginated, 'resume').catch(() => {})
      expect((await home.doctor()).findings[0].advice).toMatch(/First quit codex \(PID \d+\), which has the file open/)
    })
  })

  it("config: gives Codex's words, the file and the line, and never a line's text", async () => {
    const path = join(home.path, 'config.toml')
    const sound = readFileSync(path, 'utf8')
    const cases = [
      [`\n\nsandbox_mode = "wide-open"\n${sound}`, /config\.toml(:|, line )3:.*unknown variant `…`, expected/],
      ['\0'.repeat(900), /config\.toml:1:/],
      ['token = "hunter2" oops', /config\.toml:1:19: unexpected key or value/],
    ] as const
    for (const [text, words] of cases) {
      writeFileSync(path, text)
      const { code, findings } = await home.doctor()
      expect([code, findings]).toMatchObject([
        1,
        [{ kind: 'config', paths: [path], summary: expect.stringMatching(words) }],
      ])
      expect(JSON.stringify(findings)).not.toContain('hunter2')
    }
    writeFileSync(path, `\ufeff${sound.replaceAll('\n', '\r\n')}`)
    expect((await home.doctor()).findings).toEqual([])
  })

  it("auth: finds each broken sign-in, which goes only on the user's word", async () => {
    const path = join(home.path, 'auth.json')
    const files = conversationFiles(home)
    const recovery = await openTestRecovery({ executable: codex.binary })
    const signOut = async () => applyRemedy(recovery, await locateIn(recovery, home), { id: 'auth' })
    for (const text of ['\0'.repeat(300), '{"OPENAI_API_KEY":"sk-1234567890abcdef","last_refresh":""}', '{}']) {
      writeFileSync(path, text)
      const { code, findings } = await home.doctor('--fix')
      expect([code, findings]).toMatchObject([1, [{ kind: 'auth', severity: 'error', paths: [path], fixable: false }]])
      expect(readFileSync(path, 'utf8')).toBe(text)
      if (text === '{}') expect(await signOut()).toEqual([])
      else await faults.runAsUser(home, findings[0].command)
      expect(existsSync(path)).toBe(false)
    }

    // The user has signed in again since the finding was shown.
    writeFileSync(path, '{"OPENAI_API_KEY":"sk-1234567890abcdef"}')
    expect([await signOut(), existsSync(path)]).toEqual([[], true])
    expect(conversationFiles(home)).toEqual(files)
    expect(await home.heardOnResume(home.ids.rewound)).toEqual(home.turns[home.ids.rewound])
  })

  it('large-log: Codex empties a large journal, and a large database is for the user to move', async () => {
    const path = join(home.path, 'logs_2.sqlite')
    const files = conversationFiles(home)
    faults.grow(`${path}-wal`, 2e9)
    expect((await home.doctor()).findings).toMatchObject([{ kind: 'large-log', fixable: true }])
    expect(await home.doctor('--fix')).toMatchObject({ code: 0, findings: [] })

    faults.grow(path, 3e9)
    const { findings } = await home.doctor()
    expect(findings).toMatchObject([{ kind: 'large-log', fixable: false, summary: expect.stringContaining('3.0 GB') }])
    await faults.runAsUser(home, findings[0].command)
    const setAside = await home.doctor()
    expect(setAside).toMatchObject({ code: 0, findings: [{ kind: 'bulk', paths: [join(home.path, 'db-backups')] }] })
    await faults.runAsUser(home, setAside.findings[0].command)
    expect((await home.doctor()).findings).toEqual([])
    expect(conversationFiles(home)).toEqual(files)
    expect(await home.heardOnResume(home.ids.rewound)).toEqual(home.turns[home.ids.rewound])
  })

  it('daemon: a damaged record is a finding only for a Codex that has a daemon', async () => {
    const folder = join(home.path, 'app-server-daemon')
    mkdirSync(folder)
    writeFileSync(join(folder, 'daemon.pid'), Buffer.alloc(120))
    writeFileSync(join(folder, 'daemon-updater.pid'), Buffer.alloc(120))
    const { findings } = await home.doctor()
    expect(findings).toMatchObject(codex.name === 'old' ? [] : [{ kind: 'daemon', count: 2 }])
    if (codex.name === 'old') return
    const stopDaemon = () => run(codex.binary, ['app-server', 'daemon', 'stop'], { env: home.env })
    expect((await stopDaemon()).stderr).toContain('invalid pid file contents')
    await faults.runAsUser(home, findings[0].command)
    expect(await stopDaemon()).toMatchObject({ code: 0 })
    expect((await home.doctor()).findings).toEqual([])
    expect(await home.heardOnResume(home.ids.rewound)).toEqual(home.turns[home.ids.rewound])
  })

  it('codex-broken: an install without its platform package is named, with no trace', async () => {
    const broken = tempFolder()
    for (const name of ['bin', 'package.json']) {
      cpSync(join(codex.executable, '..', '..', name), join(broken, name), { recursive: true })
    }
    home.env.TENDER_CODEX = join(broken, 'bin', 'codex.js')
    const { code, findings } = await home.doctor()
    expect([code, findings]).toMatchObject([
      1,
      [{ kind: 'codex-broken', summary: expect.stringContaining('Missing optional dependency') }],
    ])
    expect(findings[0].summary).not.toMatch(/ at |throw/)
  })
})
