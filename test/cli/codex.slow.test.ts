import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { TERMINAL } from '../../src/shared/codex/words/stand-by.ts'
import { leakPage, setAside } from '../codex/recovery/fixtures/damage.ts'
import { inTerminal } from '../codex/stand-by/fixtures/terminal-ui.ts'
import { lockHoldersIn, recordsIn } from '../process/fixtures/signal-matrix.ts'
import { start } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { ageLease, backfillRow, readRows, threadCount, writeIndex } from '../support/codex-index.ts'
import { codexVersions, currentCodex, oldCodex } from '../support/codex-versions.ts'
import { watchedCodex } from '../support/recovery.ts'
import { canMount, smallDisk } from '../support/small-disk.ts'
import { STUB_ANSWER, stubModel } from '../support/stub-model.ts'
import { isLinux } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { startTender, TENDER, tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { makeReady, wedge } from '../support/wedge.ts'

const EXEC = ['exec', '--skip-git-repo-check', 'hi']
const ANSWERED = { code: 0, stdout: `${STUB_ANSWER}\n` }

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

const indexIn = (...folder) => ({ database: join(...folder, 'state_5.sqlite') })

describe.each(codexVersions)('Codex $version', (codex) => {
  it.runIf(canMount).each(['requirements.toml', 'managed_config.toml'])(
    'gets no stand-by under a pin in %s, and its index ends whole',
    async (name) => {
      const home = codexHome({ conversations: 6, model: await stubModel() })
      await wedge(home, { codex })
      const etc = tempFolder()
      write(join(etc, 'codex', name), `sqlite_home = "${home.path}"\n`)
      // Only this process and its children see the file in /etc.
      const withEtc = ['--mount', 'sh', '-c', 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec "$@"', etc]
      const env = tenderEnv(home, { TENDER_CODEX: codex.binary })
      const waiting = start('unshare', [...withEtc, process.execPath, TENDER, 'codex', '--now', '--', ...EXEC], {
        env,
        cwd: home.project,
      })
      await until(() => waiting.output.stderr.includes('resumes by itself'))
      expect(waiting.output.stderr).toContain(`because /etc/codex/${name} fixes where its index is`)
      ageLease(home, 0)
      expect(await waiting.ended).toMatchObject(ANSWERED)
      expect(threadCount(home)).toBe(7)
    },
  )

  it('uses the index of a profile or a trusted project, as it would without Tender', async () => {
    const home = codexHome({ conversations: 2, model: await stubModel() })
    const env = tenderEnv(home, { TENDER_CODEX: codex.binary })
    write(join(home.path, 'work.config.toml'), 'sqlite_home = "of-profile"')
    expect(await tender(['codex', '--', '-p', 'work', ...EXEC], env, home.project)).toMatchObject(ANSWERED)
    expect(threadCount(indexIn(home.path, 'of-profile'))).toBe(3)

    write(join(home.project, '.codex', 'config.toml'), 'sqlite_home = "of-project"')
    expect(await tender(['codex', '--', '-C', home.project, ...EXEC], env, tempFolder())).toMatchObject(ANSWERED)
    expect([threadCount(indexIn(home.project, '.codex', 'of-project')), existsSync(home.database)]).toEqual([4, false])
  })
})

it('stops at damage that arose since the last run, and brings the names back once it is set aside', async () => {
  const home = codexHome({ conversations: 3, model: await stubModel() })
  const env = tenderEnv(home, { TENDER_CODEX: currentCodex.binary })
  const { id } = home.conversations[0]
  await makeReady(home)
  writeIndex(home, 'UPDATE threads SET name = ?, title = ? WHERE id = ?', 'My name', 'My name', id)
  expect(await tender(['codex', '--', ...EXEC], env, home.project)).toMatchObject(ANSWERED)

  leakPage(home.database)
  const refused = await tender(['codex', '--', ...EXEC], env, home.project)
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('names, pins and sections') })
  expect(existsSync(join(home.path, 'db-backups'))).toBe(false)

  const backup = setAside(home.database)
  const { stderr, ...outcome } = await tender(['codex', '--', ...EXEC], env, home.project)
  expect(outcome).toMatchObject(ANSWERED)
  expect([stderr.split(backup).length, stderr]).toEqual([2, expect.stringContaining('Put back 1 name')])
  expect(Object.values(readRows(home, 'SELECT name, title FROM threads WHERE id = ?', id)[0])).toContain('My name')
})

it('starts on damage that Codex tolerates only with --start-anyway', async () => {
  const home = codexHome({ conversations: 3, model: await stubModel() })
  const env = tenderEnv(home, { TENDER_CODEX: oldCodex.binary })
  await makeReady(home, { codex: oldCodex })
  leakPage(home.database)
  const refused = await tender(['codex', '--', ...EXEC], env, home.project)
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('"tender codex --start-anyway"') })
  expect(await tender(['codex', '--start-anyway', '--', ...EXEC], env, home.project)).toMatchObject(ANSWERED)
  expect([threadCount(home), existsSync(join(home.path, 'db-backups'))]).toEqual([4, false])
})

it('adds the conversations that its own indexing has left out before Codex starts', async () => {
  const home = codexHome({ conversations: 210, model: await stubModel() })
  await wedge(home, { leaseSecondsLeft: 0 })
  // Codex goes on from its watermark, and so never sees these again.
  for (const { id } of home.conversations.slice(0, 3)) writeIndex(home, 'DELETE FROM threads WHERE id = ?', id)
  const { code, stderr } = await tender(['codex', '--', ...EXEC], tenderEnv(home), home.project)
  expect([code, stderr, threadCount(home)]).toEqual([0, expect.stringContaining('Added 3 conversations'), 211])
})

it.runIf(canMount).each(['full', 'read-only'])(
  'runs on a healthy home with a data folder that is %s, and names it on a wedged one',
  async (fault) => {
    const home = codexHome({ conversations: 2, model: await stubModel() })
    await makeReady(home)
    const disk = smallDisk()
    if (fault === 'full') disk.fill()
    else execFileSync('mount', ['-o', 'remount,ro', disk.path])
    const folder = join(disk.path, 'data')
    const env = tenderEnv(home, { TENDER_DATA_DIR: folder, TENDER_CODEX: currentCodex.binary })
    const warning = expect.stringContaining(`cannot write to ${folder}`)
    const healthy = await tender(['codex', '--', ...EXEC], env, home.project)
    expect(healthy, healthy.stderr).toMatchObject({ ...ANSWERED, stderr: warning })

    writeIndex(home, "UPDATE backfill_state SET status = 'running'")
    for (const flags of [[], ['--now']]) {
      const { code, stderr } = await tender(['codex', ...flags, '--', ...EXEC], env, home.project)
      expect([code, stderr]).toEqual([1, expect.stringContaining('Tender cannot write to its own data folder')])
    }
  },
)

describe.runIf(process.platform === 'linux')('a Tender that is stopped', () => {
  const isStopped = (pid) => /^State:\s+T/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'))

  /** Runs `tender codex --now` in an interactive shell, with `cat` for the user's Codex. The index waits for `go`. */
  async function onStandByInShell(home) {
    const go = join(home.project, 'go')
    const codex = watchedCodex(
      currentCodex,
      `if (args.join() === 'app-server') waitFor(${JSON.stringify(go)})
      if (args.at(-1) === 'mine') console.log('Codex is up'), become('/bin/cat')`,
    )
    const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
    const shell = inTerminal({ file: 'bash', args: ['--norc'], cwd: home.project, env })
    shell.press(`'${process.execPath}' '${TENDER}' codex --now -- mine\r`)
    await shell.shows('Codex is up')
    const [{ owner }] = await until(async () => {
      const holders = await lockHoldersIn(env)
      return holders.length > 0 && holders
    })
    const suspend = async () => {
      shell.press('\x1a')
      await until(() => isStopped(owner.pid))
      await shell.shows('Stopped')
    }
    const finish = async () => {
      shell.press('fg; echo "status $?."; exit\r')
      await until(() => !isStopped(owner.pid))
      shell.press('\x04')
      await shell.shows('status 0.')
      await shell.ended
    }
    const claims = () => codex.starts().filter((args) => args === 'app-server').length
    return { env, shell, owner, suspend, finish, claims, letIndex: () => writeFileSync(go, '') }
  }

  it('lets go of the index on Ctrl-Z, and takes it again on fg', async () => {
    const home = codexHome({ conversations: 4 })
    await wedge(home)
    const { env, shell, owner, suspend, finish } = await onStandByInShell(home)
    await suspend()
    expect(await lockHoldersIn(env)).toEqual([])
    shell.press('fg\r')
    await until(async () => (await lockHoldersIn(env))[0]?.owner.pid === owner.pid)
    await suspend()
    expect(await lockHoldersIn(env)).toEqual([])
    await finish()
    expect(shell.screen()).toContain(TERMINAL.handBackLater.slice(0, 20))
  })

  it('leaves its indexing for another to finish on Ctrl-Z', async () => {
    const home = codexHome({ conversations: 4 })
    await wedge(home, { leaseSecondsLeft: 0 })
    const { env, suspend, finish, claims, letIndex } = await onStandByInShell(home)
    await until(() => claims() === 1)
    await suspend()
    const other = startTender(['recover'], env)
    await until(async () =>
      (await recordsIn(env)).some(({ role, owner }) => role === 'claimant' && owner?.pid === other.pid),
    )
    letIndex()
    expect(await other.ended).toMatchObject({ code: 0 })
    expect([backfillRow(home).status, threadCount(home), claims()]).toEqual(['complete', 4, 1])
    await finish()
    expect(await recordsIn(env)).toEqual([])
  })

  it('is named by its PID if it could not let go', async () => {
    const home = codexHome({ conversations: 4 })
    await wedge(home)
    const env = tenderEnv(home)
    const owner = startTender(['recover'], env)
    await until(() => owner.output.stderr.includes('resumes by itself'))
    owner.process.kill('SIGSTOP')
    await until(() => isStopped(owner.pid))
    const waiting = startTender(['recover'], env)
    await until(() => waiting.output.stderr.includes(`process ${owner.pid}, is suspended`))
    owner.process.kill('SIGKILL')
    ageLease(home, 0)
    expect(await waiting.ended).toMatchObject({ code: 0 })
  })
})

it.runIf(isLinux)('the browser that a sign-in has started outlives Codex', async () => {
  const folder = tempFolder()
  const [browser, noted] = [join(folder, 'browser'), join(folder, 'pid')]
  writeFileSync(browser, `#!/bin/sh\necho $$ > '${noted}'\nexec sleep 60\n`, { mode: 0o755 })
  const env = tenderEnv(codexHome(), { BROWSER: `no-such-browser:${browser}`, DISPLAY: ':0' })
  const signIn = startTender(['codex', '--', 'login'], env)
  const pid = await until(() => existsSync(noted) && Number(readFileSync(noted, 'utf8')))
  signIn.process.kill('SIGTERM')
  await signIn.ended
  expect(readFileSync(`/proc/${pid}/cmdline`, 'utf8')).not.toBe('')
  process.kill(pid, 'SIGKILL')
  expect(await recordsIn(env)).toEqual([])
})
