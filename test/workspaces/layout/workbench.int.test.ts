import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { visiblePaneIds } from '../../../src/shared/arrangement.ts'
import { enter, shows, testApp } from '../../app/fixtures/test-app.ts'
import { codexHome } from '../../support/codex-home.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { node } from '../../support/programs.ts'
import { isPosix } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'

const states = ({ workbench }) => workbench.panes.map(({ view }) => view.phase.kind)

test('restored panes cannot be started until the sweep has ended, and then only shells and agents start', async () => {
  const first = await testApp()
  await first.shell()
  await first.command(node(''))
  const app = await first.restart({ swept: false })
  for (const { id } of app.workbench.panes) await app.call('pane.end', { how: 'restart', paneIds: [id], agreed: [] })
  expect(states(app)).toEqual(['restoring', 'restoring'])
  const [shell] = app.workbench.panes
  enter(shell, 'echo early$((1))')
  app.workbench.startPanes()
  await shows(shell, 'early1')
  expect(states(app)).toEqual(['running', 'dormant'])
})

test('a split opens beside the pane that it names, in the folder that this shell is in, and both come back', async () => {
  const first = await testApp()
  const inner = join(first.workspace.path, 'inner')
  mkdirSync(inner)
  const [left, other] = [await first.shell(), await first.shell()]
  enter(left, 'cd inner; echo in$((1))')
  await shows(left, 'in1')
  const right = await first.open({ kind: 'shell' }, { split: { besidePaneId: left.id, direction: 'row' } })
  expect(visiblePaneIds(first.workbench.arrangement)).toEqual([left.id, right.id])

  const app = await first.restart()
  expect(app.workbench.arrangement).toEqual(first.workbench.arrangement)
  const folders = [left, right, other].map(({ id }) => app.workbench.pane(id).saved.cwd)
  // Windows does not tell which folder a shell is in.
  if (isPosix) expect(folders).toEqual([inner, inner, first.workspace.path])
})

test('a pane that is opened without the focus leaves the view as it was, and is unseen when it ends', async () => {
  const app = await testApp()
  app.workbench.setWindowFocused(true)
  const shell = await app.shell()
  const { id: workspaceId } = await app.workbench.openFolder(tempFolder(), false)
  const spec = { kind: 'command', command: node(''), timeLimitSeconds: null }
  const panes = [await app.open(spec, { focus: false }), await app.open(spec, { workspaceId, focus: false })]
  await until(() => panes.every(({ unseen }) => unseen))
  expect(visiblePaneIds(app.workbench.arrangement)).toEqual([shell.id])
})

test('a home that is removed is no longer supervised or checked', async () => {
  // Made first, so that its folder is deleted only once the app has ended every Codex in it.
  const { path } = codexHome({ conversations: 1 })
  const app = await testApp({ variables: { TENDER_CODEX: currentCodex.binary } })
  await app.call('home.add', { path })
  const { id: homeId } = app.homes.names[1]
  await app.call('home.check', { homeId })
  expect([app.recovery.supervisors.length, app.checks.views.length]).toEqual([1, 1])
  await app.call('home.remove', { homeId })
  await until(() => app.recovery.supervisors.length === 0)
  expect(app.checks.views).toEqual([])
})
