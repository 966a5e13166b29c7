import { type ReactNode, useEffect, useState } from 'react'
import { commandsWith, isAgentCommand } from '../../shared/agent-commands.ts'
import type { Direction } from '../../shared/layout.ts'
import type { PaneSpec } from '../../shared/panes.ts'
import { fullName } from '../../shared/words/panes.ts'
import { act, showError } from '../bridge.ts'
import { openPane } from '../panes/open-pane.ts'
import { openDialog, useApp } from '../store.ts'
import { goToPane } from '../terminal/terminals.ts'
import { type Choice, Picker } from './Picker.tsx'
import { actionsIn, runCommand } from './run-command.ts'
import { shortcutText } from './user-keys.ts'

const SPLIT_CHOICES = [
  ['New tab', undefined],
  ['Split right', 'row'],
  ['Split down', 'column'],
] as const

export function CommandPalette(): ReactNode {
  const state = useApp()
  const actions = actionsIn(state)
  const commands = [...commandsWith(state.offers)].flatMap(([id, { label }]): Choice[] => {
    const run = isAgentCommand(id) ? () => runCommand(id) : actions[id]
    return run && id !== 'palette' ? [{ label, detail: shortcutText(id), run }] : []
  })
  const panes = state.panes.map((pane) => ({
    label: `Go to ${fullName(pane)}`,
    detail: state.workspaces.find(({ id }) => id === pane.workspaceId)?.name,
    searchesDetail: true,
    run: () => goToPane(pane.id),
  }))
  const workspaces = state.workspaces.map(({ id: workspaceId, name, worktree }) => ({
    label: `Go to workspace ${name}`,
    detail: worktree?.branch,
    searchesDetail: true,
    run: () => act('workspace.activate', { workspaceId }),
  }))
  return <Picker label="Run a command, or go to a pane" choices={[...commands, ...workspaces, ...panes]} />
}

export function NewPanePicker(): ReactNode {
  const offers = useApp((state) => state.offers)
  const [split, setSplit] = useState<Direction>()
  // An agent may have been installed since the launch.
  useEffect(() => act('agent.find-installed', undefined), [])
  const pane = (label: string, spec: PaneSpec, detail?: string): Choice => ({
    label,
    detail,
    run: () => void openPane(spec, split).catch(showError),
  })
  const choices = [
    pane('Shell', { kind: 'shell' }),
    ...offers.map(({ label, spec, detail }) => pane(label, spec, detail ?? undefined)),
    { label: 'An agent with a first prompt…', run: () => openDialog({ kind: 'new-agent' }) },
    { label: 'Run a command…', run: () => openDialog({ kind: 'run-command', split }) },
    { label: 'Add an agent…', run: () => openDialog({ kind: 'settings' }) },
  ]
  const footer = SPLIT_CHOICES.map(([label, direction]) => (
    <label key={label} className="row">
      <input type="radio" name="place" checked={split === direction} onChange={() => setSplit(direction)} />
      {label}
    </label>
  ))
  return <Picker label="Open a pane" choices={choices} footer={footer} />
}
