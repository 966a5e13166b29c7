import { appendFileSync, existsSync, globSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { readRows } from '../../support/codex-index.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { writeConversations } from '../../support/conversations.ts'
import * as faults from './fixtures/faults.ts'
import { conversationFiles, type Copy, reportOf, type UsedHome, usedHome } from './fixtures/used-home.ts'

describe.each(codexVersions)('Codex $version', (codex) => {
  const isOld = codex.name === 'old'
  let used: UsedHome
  let home: Copy
  beforeAll(async () => void (used = await usedHome(codex)))
  beforeEach(() => void (home = used.fresh()))

  /** Mends the home, and shows that no conversation's bytes or date changed. */
  async function fix() {
    const before = conversationFiles(home)
    const report = await home.doctor('--fix')
    expect(conversationFiles(home)).toEqual(before)
    return report
  }

  it('has no finding for the oddities of a healthy home', async () => {
    const [cut, compressed, holed] = home.conversations.map(({ path }) => path) as [string, string, string]
    appendFileSync(cut, '{"timestamp":"2025-')
    faults.edit(compressed, (bytes) => zstdCompressSync(bytes))
    renameSync(compressed, `${compressed}.zst`)
    appendFileSync(holed, '\0\0\0\0\n')
    faults.edit(home.fileOf(home.ids.paginated), (bytes) =>
      bytes.fill(0xff, bytes.indexOf('Hello'), bytes.indexOf('Hello') + 1),
    )
    writeFileSync(cut.replace('0000.jsonl', '0099.jsonl'), readFileSync(cut))
    renameSync(join(home.path, 'sessions'), `${home.path} sessions`)
    symlinkSync(`${home.path} sessions`, join(home.path, 'sessions'))
    expect(await home.doctor()).toMatchObject({ code: 0, home: home.path, findings: [] })

    // The rows now reach the home only through a link.
    const { path } = home
    faults.move(home)
    symlinkSync(home.path, path)
    expect(await home.doctor()).toMatchObject({ code: 0, findings: [] })
    expect(await home.heardOnResumingAll()).toEqual(home.turns)
  })

  it('missing-rows: adds a copied, a rewound and an archived conversation', async () => {
    const copied = faults.copyIn(home)
    faults.dropRow(home, home.ids.rewound)
    // Codex's scan cannot order two files whose names have the same second.
    for (const path of globSync(`sessions/**/*${home.ids.rewound}*`, { cwd: home.path }))
      renameSync(join(home.path, path), join(home.path, path.replace(/T\d\d-\d\d-\d\d/, 'T00-00-01')))
    const [archived] = writeConversations(home.path, { count: 1, first: 9, archived: true, cwd: home.project })
    const missing = { kind: 'missing-rows', severity: 'warning', count: 3, fixable: true, command: null }
    const words = { summary: expect.stringContaining('3 conversations'), advice: expect.stringContaining('safe') }
    const findings = [{ ...missing, ...words, paths: expect.arrayContaining([home.fileOf(copied), archived!.path]) }]
    expect(await reportOf(home.env, 'status')).toMatchObject({ code: 0, state: 'ready', findings })
    const report = await home.doctor()
    expect([report.code, report.findings]).toEqual([1, findings])
    expect(home.row(copied)).toBeUndefined()

    expect(await fix()).toMatchObject({ code: 0, findings: [], mended: [{ kind: 'missing-rows', count: 3 }] })
    expect(home.row(archived!.id)).toMatchObject({ archived: 1 })
    expect(await home.heardOnResume(copied)).toEqual(home.turns[home.ids.legacy])
    expect(await home.heardOnResume(home.ids.rewound)).toEqual(home.turns[home.ids.rewound])
  })

  it.each(['move', 'copy'] as const)('stale-paths: mends a %s, and keeps the names', async (how) => {
    const original = { path: home.path }
    const relocate = how === 'move' ? faults.move : faults.copy
    relocate(home)
    const originalFiles = how === 'copy' && conversationFiles(original)
    const { findings } = await home.doctor()
    expect(findings).toMatchObject([{ kind: 'stale-paths', severity: 'error', count: 6, fixable: isOld }])
    if (!isOld) {
      expect(await home.tender('recover')).toMatchObject({
        code: 1,
        stdout: '',
        stderr: expect.stringContaining(findings[0].command),
      })
      await faults.runAsUser(home, findings[0].command)
    }
    expect(await fix()).toMatchObject({ code: 0, findings: [] })
    expect(home.row(home.ids.legacy)).toMatchObject({ title: 'Parser' })
    expect(await home.heardOnResumingAll()).toEqual(home.turns)
    if (originalFiles) expect(conversationFiles(original)).toEqual(originalFiles)
  })

  it('ghost-rows: needs no remedy, and names a fork that has lost its earlier turns', async () => {
    const ghost = home.fileOf(home.ids.legacy)
    faults.remove(home, home.ids.legacy)
    expect(await fix()).toMatchObject({
      code: 0,
      findings: [{ kind: 'ghost-rows', count: 1, paths: [ghost], fixable: false }],
    })

    const fork = await home.withCodex(async (client) => {
      const { thread } = await client.on(home.ids.paginated, 'fork')
      await client.say(thread.id, 'on the fork')
      return thread.id
    })
    faults.remove(home, home.ids.paginated)
    expect((await home.doctor()).findings).toMatchObject([
      { kind: 'ghost-rows', severity: 'warning', paths: [home.fileOf(fork)] },
      { kind: 'ghost-rows', severity: 'info', count: 2 },
    ])
    await expect(home.heardOnResume(fork)).rejects.toThrow()
  })

  it("unlisted: lists a conversation where that changes no date, and never touches the user's goal", async () => {
    const { paginated: id, legacy: withGoal } = home.ids
    await home.withCodex((client) => client.on(withGoal, 'goal/set', { objective: 'Mine', status: 'paused' }))
    for (const each of [id, withGoal]) faults.dropPreview(home, each)
    const before = home.row(id)
    const conversations = expect.arrayContaining([
      expect.objectContaining({ id, title: 'first', resumeArguments: ['resume', id] }),
    ])
    expect((await home.doctor()).findings).toMatchObject([
      { kind: 'unlisted', count: 2, fixable: !isOld, conversations },
    ])

    expect(await fix()).toMatchObject({
      code: 0,
      findings: [{ kind: 'unlisted', count: isOld ? 2 : 1, fixable: false }],
    })
    expect(home.row(id)).toEqual({ ...before, preview: isOld ? '' : 'first' })
    const goals = readRows({ database: join(home.path, 'goals_1.sqlite') }, 'SELECT objective FROM thread_goals')
    expect(goals).toEqual([{ objective: 'Mine' }])
    expect(await home.heardOnResume(id)).toEqual(home.turns[id])
  })

  it('unreadable-conversation: names each file that Codex cannot resume, and recovery succeeds', async () => {
    const damage = [
      () => Buffer.alloc(4096),
      () => '',
      (bytes: Buffer) => `\ufeff${bytes}`,
      (bytes: Buffer) => bytes.fill(0xff, bytes.indexOf('Hello'), bytes.indexOf('Hello') + 1),
    ]
    const ids = damage.map(() => faults.copyIn(home))
    for (const [at, change] of damage.entries()) faults.edit(home.fileOf(ids[at]!), change)
    writeFileSync(home.conversations[0]!.path, Buffer.alloc(4096))
    const { code, findings } = await fix()
    expect([code, findings]).toMatchObject([1, [{ kind: 'unreadable-conversation', count: 5, fixable: false }]])
    expect(findings[0].paths.sort()).toEqual([home.conversations[0]!.path, ...ids.map(home.fileOf)].sort())
    expect(await home.tender('recover')).toMatchObject({ code: 0, stdout: expect.stringContaining('cannot read 5') })
    for (const id of ids) await expect(home.heardOnResume(id)).rejects.toThrow()
  })

  it('huge-conversation: names it, with the memory that it needs', async () => {
    const path = home.fileOf(home.ids.paginated)
    faults.grow(path, 300e6)
    const huge = { kind: 'huge-conversation', paths: [path], advice: expect.stringContaining('450.0 MB') }
    expect(await home.doctor()).toMatchObject({ code: 0, findings: [huge] })
  })

  it('lost-tail: once the transcripts are set aside, Codex shows what the model hears', async () => {
    const id = home.ids.paginated
    faults.loseTail(home)
    const { findings } = await fix()
    expect(findings).toMatchObject([{ kind: 'lost-tail', count: 1, paths: [home.fileOf(id)] }])
    await faults.runAsUser(home, findings[0].command)
    expect(existsSync(join(dirname(home.database), 'thread_history_1.sqlite'))).toBe(false)
    expect(await fix()).toMatchObject({ code: 0, findings: [] })

    expect(await home.heardOnResumingAll()).toEqual({ ...home.turns, [id]: ['first'] })
    const shown = JSON.stringify(await home.withCodex((client) => client.on(id, 'turns/list')))
    expect(['first', 'second', 'resumed'].filter((text) => shown.includes(`"${text}"`))).toEqual(['first', 'resumed'])
  })
})
