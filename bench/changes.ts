import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { launchApp } from '../e2e/support/app.ts'
import { run } from '../test/support/child.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { type Measurement, inTurns, time, timed } from './measurement.ts'

const [FOLDERS, FILES_EACH] = [1000, 50]
const DIFF_LINES = 20_000
const [SETTLE_MS, IDLE_MS] = [5000, 30_000]

const source = (word: string) =>
  Array.from({ length: DIFF_LINES }, (_, at) => `export const value${at} = '${at % 2 ? 'same' : word}'\n`).join('')

export async function benchChanges(): Promise<Measurement[]> {
  const repo = repository()
  for (let folder = 0; folder < FOLDERS; folder++) {
    mkdirSync(join(repo.path, `d${folder}`))
    for (let file = 0; file < FILES_EACH; file++)
      writeFileSync(join(repo.path, `d${folder}/f${file}.ts`), `${folder} ${file}\n`)
  }
  writeFileSync(join(repo.path, 'big.ts'), source('before'))
  // A file as new as the index would be read again at every look.
  await sleep(1100)
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, '-c', 'gc.auto=0', 'commit', '-qm', 'Many')
  for (let at = 0; at < 100; at++) {
    appendFileSync(join(repo.path, `d${at}/f0.ts`), 'more\n')
    writeFileSync(join(repo.path, `d${at}/new.ts`), 'new\n')
  }

  const trace = join(tempFolder(), 'trace')
  const app = await launchApp(tenderEnv(repo, { GIT_TRACE: trace }), repo.path)
  const { page } = app
  await page.getByTestId('changes').getByText('+200').waitFor()
  const workspaceId = await page.evaluate<string>(
    `tender.call('app.state').then(({ value }) => value.activeWorkspaceId)`,
  )
  const git = (...args: string[]) => run('git', args, { env: repo.env, cwd: repo.path })
  const [tenderMs = [], gitMs = []] = await inTurns(
    9,
    () => timed(() => page.evaluate(`tender.call('changes.look', { workspaceId: '${workspaceId}' })`)),
    () =>
      timed(async () => [
        await git('diff', '--numstat', 'HEAD'),
        await git('ls-files', '--others', '--exclude-standard'),
      ]),
  )

  await app.newShell()
  await sleep(SETTLE_MS)
  const runs = () => readFileSync(trace, 'utf8').split('built-in: git').length
  const before = runs()
  await sleep(IDLE_MS)
  const idleRuns = runs() - before

  writeFileSync(join(repo.path, 'big.ts'), source('after'))
  const [diffMs = []] = await inTurns(3, async () => {
    // A new page has to load the diff view again.
    await page.reload()
    await page.getByTestId('changes').getByText('+10200').waitFor()
    const ms = await page.evaluate<number>(`new Promise((resolve, reject) => {
      if (document.querySelector('[data-kind=removed]')) reject(new Error('The diff was open already.'))
      const began = performance.now()
      document.querySelector('[data-testid=changes]').click()
      const look = () => (document.querySelector('[data-kind=removed]') ? resolve(performance.now() - began) : requestAnimationFrame(look))
      look()
    })`)
    // Left open, it would begin to load with the next page, before that is timed.
    const pane = page.locator('[data-pane-id]', { has: page.locator('[data-kind=removed]') })
    await page.evaluate(
      `tender.call('pane.close', { paneId: '${await pane.getAttribute('data-pane-id')}', force: true })`,
    )
    await pane.waitFor({ state: 'detached' })
    return ms
  })
  return [
    {
      name: 'Counting the changes among 50,000 files',
      samples: tenderMs,
      reference: { name: 'plain git', samples: gitMs },
      format: time,
      target: { atMost: 1.5 },
    },
    {
      name: 'Runs of git in an idle workspace',
      samples: [idleRuns],
      reference: { name: 'before it was idle', samples: [before - 1] },
      format: String,
      target: { atMost: 0 },
    },
    {
      name: 'First screen of a 20,000-line diff',
      samples: diffMs,
      reference: { name: "plain git's count", samples: gitMs },
      format: time,
      target: { atMost: 4 },
    },
  ]
}
