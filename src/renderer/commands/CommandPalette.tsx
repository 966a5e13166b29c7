import { type ReactNode, useState } from 'react'
import { joinCommandLine } from '../../shared/command-line.ts'
import { COMMAND_IDS, COMMANDS } from '../../shared/commands.ts'
import type { Direction } from '../../shared/layout.ts'
import type { PaneSpec } from '../../shared/panes.ts'
import { act } from '../bridge.ts'
import { paneTitle } from '../panes/PaneLabel.tsx'
import { openDialog, useApp, usePage } from '../store.ts'
import { shortcutText } from './keys.ts'
import { type Choice, Picker } from './Picker.tsx'
import { actionsIn } from './run-command.ts'

const PLACES = [
  ['New tab', undefined],
  ['Split right', 'row'],
  ['Split down', 'column'],
] as const

export function CommandPalette(): ReactNode {
  const state = useApp()
  const titles = usePage((page) => page.titles)
  const actions = actionsIn(state)
  const commands = COMMAND_IDS.flatMap((id): Choice[] => {
    const run = actions[id]
    return run && id !== 'palette' ? [{ label: COMMANDS[id].label, detail: shortcutText(id), run }] : []
  })
  const panes = state.panes.map((pane) => ({
    label: `Go to ${paneTitle(pane, titles[pane.id], state)}`,
    detail: state.workspaces.find(({ id }) => id === pane.workspaceId)?.name,
    run: () => act('pane.focus', { paneId: pane.id }),
  }))
  return <Picker label="Run a command, or go to a pane" choices={[...commands, ...panes]} />
}

export function NewPanePicker(): ReactNode {
  const { homes, profiles } = useApp()
  const [split, setSplit] = useState<Direction>()
  const pane = (label: string, spec: PaneSpec, detail?: string): Choice => ({
    label,
    detail,
    run: () => act('pane.open', { spec, split }),
  })
  const choices = [
    pane('Shell', { kind: 'shell' }),
    ...homes.flatMap(({ id: homeId, name }) => {
      const on = homes.length > 1 ? ` on ${name}` : ''
      return [
        pane(`Codex${on}`, { kind: 'codex', homeId, start: 'new' }),
        pane(`Codex${on}: resume a conversation`, { kind: 'codex', homeId, start: 'pick' }),
      ]
    }),
    ...profiles.map(({ name, command }) =>
      pane(name, { kind: 'agent', name, command }, joinCommandLine(command).slice(0, 40)),
    ),
    { label: 'Run a command…', run: () => openDialog({ kind: 'run-command' }) },
    { label: 'Add an agent…', run: () => openDialog({ kind: 'settings' }) },
  ]
  const footer = PLACES.map(([label, place]) => (
    <label key={label} className="row">
      <input type="radio" name="place" checked={split === place} onChange={() => setSplit(place)} />
      {label}
    </label>
  ))
  return <Picker label="Open a pane" choices={choices} footer={footer} />
}
