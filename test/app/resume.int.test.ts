import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { offerIn } from '../agents/options/fixtures.ts'
import { codexAccount } from '../history/fixtures/histories.ts'
import { writeProgram } from '../support/programs.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { shows, testApp } from './fixtures/test-app.ts'

test('a conversation gets one pane, and one whose folder is gone is offered the renamed project first', async () => {
  const [account, parent] = [codexAccount(), tempFolder()]
  const [shop, renamed] = [join(parent, 'shop'), join(parent, 'shop-v2')]
  for (const folder of [shop, join(parent, 'blog')]) mkdirSync(folder)
  const { id } = account.add(['hello'], { cwd: shop })
  const source = { subagent: { thread_spawn: { parent_thread_id: id } } }
  const child = account.add(['help'], { cwd: shop, meta: { source } })
  renameSync(shop, renamed)
  // Each pane ends at once, since there is no Codex.
  const app = await testApp({ variables: { CODEX_HOME: account.path, TENDER_CODEX: join(parent, 'none') } })
  const resume = (more = {}) => app.call('history.resume', { conversation: { ...account.named, id }, ...more })

  const { places } = await resume()
  expect([places[0], places.at(-1)]).toEqual([
    { kind: 'renamed', folder: renamed },
    { kind: 'workspace', folder: app.workspace.path },
  ])
  const refused = await app.tender('history', 'resume', id.slice(0, 8))
  expect(refused).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/is gone.*--workspace.*shop-v2/s),
  })
  expect((await app.tender('history', 'resume', id, '--workspace', shop)).code).toBe(2)
  expect(app.workbench.panes).toEqual([])

  const [first, second] = await Promise.all([resume({ folder: renamed }), resume({ folder: renamed })])
  const [pane] = app.workbench.panes
  expect([first.paneId, second.paneId, pane.saved.cwd]).toEqual([pane.id, pane.id, renamed])
  expect(pane.saved.spec.options.resumeArguments).toEqual(['resume', id, '--cd', '.'])
  await until(() => pane.state === 'ended')
  expect(await app.tender('history', 'resume', child.id)).toMatchObject({ code: 0, stdout: `${pane.id}\n` })
  expect(app.workbench.panes).toHaveLength(1)
})

test('Reopen Closed Pane goes to the pane that has the conversation, or the changes, by now', async () => {
  const [account, folder] = [codexAccount(), tempFolder()]
  const { id } = account.add(['hello'], { cwd: folder })
  const app = await testApp({ folder, variables: { CODEX_HOME: account.path, TENDER_CODEX: join(folder, 'none') } })
  async function resumed() {
    const pane = app.workbench.pane(
      (await app.call('history.resume', { conversation: { ...account.named, id } })).paneId,
    )
    await until(() => pane.state === 'ended')
    return pane
  }
  for (const open of [resumed, () => app.open({ kind: 'changes' })]) {
    await app.workbench.closePane(await open(), { mayReopen: true })
    const again = await open()
    await app.call('pane.reopen')
    expect(app.workbench.panes.map((pane) => pane.id)).toEqual([again.id])
    await app.workbench.closePane(again)
  }
})

test('Resume goes to a restored pane that has yet to start the conversation, and so keeps its options', async () => {
  const [HOME, bin, folder] = [tempFolder('h'), tempFolder('b'), tempFolder()]
  writeProgram(bin, 'claude', `console.log('given ' + args.join(' ')); stay()`)
  const PATH = bin + delimiter + process.env.PATH
  writeFileSync(join(HOME, '.bash_profile'), `PATH='${PATH}'\n`)
  const account = { hostId: 'local', path: join(HOME, '.claude') }
  const ids = [crypto.randomUUID(), crypto.randomUUID(), crypto.randomUUID()]
  mkdirSync(join(account.path, 'projects', 'p'), { recursive: true })
  const line = JSON.stringify({ type: 'user', uuid: '1', cwd: folder, message: { content: 'hello' } })
  for (const id of ids) writeFileSync(join(account.path, 'projects', 'p', `${id}.jsonl`), `${line}\n`)

  const first = await testApp({ folder, variables: { HOME, PATH } })
  const [whole, lacking] = [await first.open({ kind: 'shell' }), await first.open({ kind: 'shell' })]
  const own = await first.open(first.agents.specOf('claude', ['--api-key=hunter2']), { resume: ids[2] })
  await first.end()
  const path = join(first.run.dataFolder, 'workbench.json')
  const saved = JSON.parse(readFileSync(path, 'utf8'))
  const start = { command: [], arguments: ['--disallowedTools', 'Bash'] }
  saved.panes.find(({ id }) => id === whole.id).guest = { agent: 'claude', resume: ids[0], start }
  saved.panes.find(({ id }) => id === lacking.id).guest = { agent: 'claude', resume: ids[1] }
  writeFileSync(path, JSON.stringify(saved))

  const app = await first.restart()
  const panes = [whole, lacking, own].map(({ id }) => app.workbench.pane(id))
  await Promise.all([offerIn(panes[0]), offerIn(panes[1]), until(() => panes[2].view.phase.kind === 'options-missing')])
  const resume = (id) => app.call('history.resume', { conversation: { agent: 'claude', account, id } })
  expect(await Promise.all(ids.map(resume))).toEqual([
    { paneId: whole.id, note: null },
    { paneId: lacking.id, note: expect.stringContaining('offers to resume') },
    { paneId: own.id, note: null },
  ])
  await shows(panes[0], /given --disallowedTools Bash --resume/)
  expect(await resume(ids[0])).toEqual({ paneId: whole.id, note: null })
  expect([panes[1].view.banners.length, panes[2].view.phase.kind]).toEqual([1, 'options-missing'])
})
