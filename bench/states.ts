import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { launchApp } from '../e2e/support/app.ts'
import { withApp } from '../src/main/app/socket/client.ts'
import { run } from '../test/support/child.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { project } from '../test/workspaces/fixtures/branches.ts'
import { inTurns, type Measurement, time, timed } from './measurement.ts'

/** `TENDER_TEST_FILES=500 TENDER_TEST_WORKTREES=4` tries it out. At full size it writes a million files. */
const FILES = Number(process.env.TENDER_TEST_FILES ?? 50_000)
const WORKTREES = Number(process.env.TENDER_TEST_WORKTREES ?? 20)
const FILES_A_FOLDER = 50
const [QUIET_MS, IDLE_MS] = [5000, 30_000]

const STATES = ['unmerged', 'conflicts', 'merged', 'empty']

export async function benchStates(): Promise<Measurement[]> {
  const repo = project()
  const { path, git } = repo
  const fileAt = (at: number): string => `d${Math.floor(at / FILES_A_FOLDER)}/f${at}.ts`
  for (let at = 0; at < FILES; at++) {
    mkdirSync(join(path, fileAt(at), '..'), { recursive: true })
    writeFileSync(join(path, fileAt(at)), `${at}\n`)
  }
  git(path, 'config', 'gc.auto', '0')
  git(path, 'add', '.')
  git(path, 'commit', '-qm', 'Many')
  const edit = (folder: string, at: number, line: string): void => {
    appendFileSync(join(folder, fileAt(at)), `${line}\n`)
    git(folder, 'commit', '-qam', line)
  }
  const folders = Array.from({ length: WORKTREES }, (_, at) =>
    join(`${path}.worktrees`, `w${String(at).padStart(2, '0')}`),
  )
  const expected = folders.map((_, at) => STATES[at % STATES.length])
  for (const [at, folder] of folders.entries()) {
    git(path, 'worktree', 'add', '-q', folder)
    if (expected[at] !== 'empty') edit(folder, at, 'mine')
    if (expected[at] === 'conflicts') edit(path, at, 'theirs')
    if (expected[at] === 'merged') for (const line of ['mine', 'later']) edit(path, at, line)
  }
  // A file as new as the index would be read again at every look.
  await sleep(1100)
  for (const folder of [path, ...folders]) git(folder, 'status')

  const trace = join(tempFolder(), 'trace')
  const env = tenderEnv(repo, { GIT_TRACE: trace })
  const dataFolder = env.TENDER_DATA_DIR ?? ''
  await launchApp(env, path)
  const runs = (): number => readFileSync(trace, 'utf8').split('built-in: git').length - 1
  const untilQuiet = async (): Promise<void> => {
    for (let last = -1; last !== runs(); await sleep(QUIET_MS)) last = runs()
  }
  const list = () =>
    timed(async () => {
      const listed = await withApp(dataFolder, (call) => call('worktree.list', { where: { folder: path } }))
      const states = listed.sort((a, b) => a.path.localeCompare(b.path)).map(({ state }) => state)
      if (String(states) !== String(expected)) throw new Error(`The states are wrong: ${states}`)
    })
  const plainGit = () =>
    timed(async () => {
      for (const cwd of folders) {
        const ask = (...args: string[]) => run('git', args, { env: repo.env, cwd })
        await ask('diff', '--numstat', '--merge-base', 'main')
        await ask('ls-files', '--others', '--exclude-standard')
        await ask('rev-list', '--left-right', '--count', 'main...HEAD')
        await ask('merge-tree', '--write-tree', '--name-only', 'main', 'HEAD')
        await ask('cherry', 'main')
      }
    })

  // Of a worktree that is not open, nothing is remembered.
  const [firstMs = [], gitMs = []] = await inTurns(5, list, plainGit)
  for (const folder of folders) await withApp(dataFolder, (call) => call('workspace.open', { folder, focus: false }))
  await untilQuiet()
  const [againMs = []] = await inTurns(5, list)
  await untilQuiet()
  const before = runs()
  await sleep(IDLE_MS)

  const what = `${WORKTREES} worktrees of ${FILES.toLocaleString('en')} files`
  const likeGit = { reference: { name: 'plain git', samples: gitMs }, format: time, target: { atMost: 1.5 } }
  return [
    { name: `Counts and states of ${what}, from nothing`, samples: firstMs, ...likeGit },
    { name: 'The same, while no commit has moved', samples: againMs, ...likeGit },
    {
      name: `Runs of git with ${WORKTREES} idle worktrees`,
      samples: [runs() - before],
      reference: { name: 'before they were idle', samples: [before] },
      format: String,
      target: { atMost: 0 },
    },
  ]
}
