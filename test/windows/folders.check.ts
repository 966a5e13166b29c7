// Windows keeps a working folder as it was typed, and agents record it so. Tender must still know it for the same one.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { codexAccount } from '../history/fixtures/histories.ts'
import { run } from '../support/child.ts'
import { codexHome } from '../support/codex-home.ts'
import { oldCodex } from '../support/codex-versions.ts'
import { node } from '../support/programs.ts'
import { stubModel } from '../support/stub-model.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tender, tenderEnv } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { asLong, inCapitals, SPELLINGS, withSlashes } from './fixtures/spellings.ts'

test('history search finds what Codex wrote, once, however the home and the folder are written', async () => {
  const home = codexHome({ model: await stubModel(), name: 'Cödex дом' })
  const exec = ['exec', '--skip-git-repo-check', 'Mend the café']
  await run(oldCodex.binary, exec, { env: home.env, cwd: inCapitals(home.project) })
  const account = codexAccount(home.path)
  account.add(['Paint the café'], { cwd: asLong(home.project) })
  account.add(['Close the café'], { cwd: String.raw`\\?\UNC\localhost\Share\shop` })
  const env = tenderEnv(home)
  const search = async (folder, CODEX_HOME = home.path) => {
    const args = ['history', 'search', 'cafe', '--json', '--folder', folder]
    return JSON.parse((await tender(args, { ...env, CODEX_HOME })).stdout)
  }
  for (const spell of SPELLINGS) {
    expect(await search(spell(home.project), spell(home.path))).toMatchObject([
      { title: 'Mend the café', account: home.path, folder: inCapitals(home.project), folderExists: true },
      { title: 'Paint the café', account: home.path, folder: home.project, folderExists: true },
    ])
  }
  expect(await search('//localhost/share')).toMatchObject([{ folder: String.raw`\\localhost\Share\shop` }])
})

test('the app takes each spelling of a folder for one workspace, and one project', async () => {
  const [account, folder] = [codexAccount(), tempFolder()]
  const inner = join(folder, 'Süb')
  mkdirSync(inner)
  // Each pane ends at once, since there is no Codex.
  const app = await testApp({ folder, variables: { CODEX_HOME: account.path, TENDER_CODEX: join(folder, 'none') } })
  for (const spell of SPELLINGS) {
    expect(await app.call('workspace.open', { folder: spell(folder), focus: false })).toBe(app.workspace.id)
    const { id } = account.add(['hello'], { cwd: spell(inner) })
    await app.call('history.resume', { conversation: { ...account.named, id } })
  }
  await until(() => app.workbench.panes.every((pane) => pane.state === 'ended'))
  expect(app.workbench.arrangement.workspaces).toHaveLength(1)
  // cmd.exe cannot start in a folder that is marked as long.
  expect(app.workbench.panes[0].saved.cwd).toBe(inner)
  await app.history.refresh()
  expect(await app.history.projects()).toMatchObject([{ conversations: 3 }])
})

test("a task is started from another spelling of its workspace, and runs the app's own tender", async () => {
  const app = await testApp()
  const command = node(
    "child_process.execSync('tender task list --json', { stdio: 'inherit' }); print('Listed' + '.'); stay()",
  )
  const env = { ...app.env, PATH: `${join(await app.run.scratch.files(), 'bin')};${app.env.PATH}` }
  const started = await tender(
    ['task', 'start', '--name', 'web', '--', ...command],
    env,
    withSlashes(app.workspace.path),
  )
  expect(started).toMatchObject({ code: 0, stderr: '' })
  const log = await until(async () => /^[^]*Listed\./.exec((await app.tender('task', 'logs', 'web')).stdout)?.[0])
  expect(log).toMatch(/"name": ?"web"/)
  expect(await app.tender('task', 'stop', 'web')).toMatchObject({ code: 0 })
})
