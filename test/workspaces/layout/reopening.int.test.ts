import { expect, test } from 'vitest'
import { resizeSplit } from '../../../src/shared/arrangement.ts'
import { testApp } from '../../app/fixtures/test-app.ts'

test('closed panes come back where they were, as large as they were, and a closed tab in its place', async () => {
  const app = await testApp()
  const open = (task, beside, direction) =>
    app.open({ kind: 'task-log', task }, beside && { split: { besidePaneId: beside.id, direction } })
  const left = await open('left')
  const top = await open('top', left, 'row')
  const bottom = await open('bottom', top, 'column')
  await open('in the second tab')
  const tabs = () => app.workbench.arrangement.workspaces[0].tabs.map(({ id, layout }) => ({ id, layout }))
  const { layout } = tabs()[0]
  app.workbench.arrange((all) => resizeSplit(resizeSplit(all, layout.id, [25, 75]), layout.children[1].id, [80, 20]))
  const before = tabs()

  for (const panes of [[left], [top], [bottom], [left, top, bottom], [bottom, left, top]]) {
    await app.call('pane.end', { how: 'close', paneIds: panes.map(({ id }) => id), agreed: [] })
    await Promise.all(panes.map(() => app.call('pane.reopen')))
    expect(tabs()).toEqual(before)
  }
})
