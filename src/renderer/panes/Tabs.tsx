import { Fragment, type ReactNode } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import { activeTab, activeWorkspace } from '../../shared/arrangement.ts'
import type { Layout, Tab } from '../../shared/layout.ts'
import { act } from '../bridge.ts'
import { useApp } from '../store.ts'
import { Welcome } from '../workspaces/Welcome.tsx'
import { PaneFrame } from './PaneFrame.tsx'
import './panes.css'

/** Every tab of every workspace, with all but one hidden. */
export function Tabs(): ReactNode {
  const state = useApp()
  const current = activeTab(activeWorkspace(state))
  return (
    <div className="tabs">
      {state.workspaces
        .flatMap(({ tabs }) => tabs)
        .map((tab) => (
          <div key={tab.id} className="tab-content" hidden={tab !== current}>
            <Division
              layout={tab.zoomed ? { kind: 'pane', id: tab.activePaneId } : tab.layout}
              tab={tab}
              visible={tab === current}
            />
          </div>
        ))}
      {!current && <Welcome />}
    </div>
  )
}

function Division({ layout, tab, visible }: { layout: Layout; tab: Tab; visible: boolean }): ReactNode {
  if (layout.kind === 'pane') return <PaneFrame key={layout.id} paneId={layout.id} tab={tab} visible={visible} />
  const { id: splitId, direction, children, sizes } = layout
  return (
    <Group
      // A group reads its sizes once, so it is made anew when its members change.
      key={children.map(({ id }) => id).join()}
      orientation={direction === 'row' ? 'horizontal' : 'vertical'}
      defaultLayout={Object.fromEntries(children.map(({ id }, at) => [id, sizes[at] ?? 0]))}
      onLayoutChanged={(changed, { isUserInteraction }) => {
        if (isUserInteraction)
          act('workspace.resize-split', { splitId, sizes: children.map(({ id }) => changed[id] ?? 0) })
      }}
    >
      {children.map((child, at) => (
        <Fragment key={child.id}>
          {at > 0 && <Separator className="divider" aria-label="Resize the panes" />}
          <Panel id={child.id} minSize="3%">
            <Division layout={child} tab={tab} visible={visible} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  )
}
