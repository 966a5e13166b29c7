import { Fragment, type ReactNode, useEffect } from 'react'
import { Group, Panel, Separator, useGroupRef } from 'react-resizable-panels'
import { activeTab, activeWorkspace } from '../../shared/arrangement.ts'
import { type Layout, SMALLEST_PERCENT, type Tab } from '../../shared/layout.ts'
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
          <div key={tab.id} className="tab-content fill" hidden={tab !== current}>
            <LayoutView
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

type Props = { layout: Layout; tab: Tab; visible: boolean }

function LayoutView({ layout, ...rest }: Props): ReactNode {
  if (layout.kind === 'pane') return <PaneFrame key={layout.id} paneId={layout.id} {...rest} />
  // A group reads its members once, so the key remounts it when they change.
  return <Split key={layout.children.map(({ id }) => id).join()} layout={layout} {...rest} />
}

function Split({ layout, tab, visible }: Props & { layout: { kind: 'split' } }): ReactNode {
  const { id: splitId, direction, children, sizes } = layout
  const group = useGroupRef()
  const shares = JSON.stringify(Object.fromEntries(children.map(({ id }, at) => [id, sizes[at] ?? 0])))
  // Applies sizes that a command has changed. After a drag the group has them already.
  useEffect(() => void (visible && group.current?.setLayout(JSON.parse(shares))), [group, shares, visible])
  return (
    <Group
      groupRef={group}
      orientation={direction === 'row' ? 'horizontal' : 'vertical'}
      defaultLayout={JSON.parse(shares)}
      onLayoutChanged={(changed, { isUserInteraction }) => {
        if (isUserInteraction)
          act('workspace.resize-split', { splitId, sizes: children.map(({ id }) => changed[id] ?? 0) })
      }}
    >
      {children.map((child, at) => (
        <Fragment key={child.id}>
          {at > 0 && <Separator className="divider" aria-label="Resize the panes" />}
          <Panel id={child.id} minSize={`${SMALLEST_PERCENT}%`}>
            <LayoutView layout={child} tab={tab} visible={visible} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  )
}
