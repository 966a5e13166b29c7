import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codexAccount } from '../history/fixtures/histories.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { testApp } from './fixtures/test-app.ts'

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
