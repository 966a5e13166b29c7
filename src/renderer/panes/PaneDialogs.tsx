import type { ReactNode } from 'react'
import { splitCommandLine } from '../../shared/command-line.ts'
import type { Direction } from '../../shared/layout.ts'
import { TIME_LIMIT_MAX_SECONDS } from '../../shared/limits.ts'
import { call } from '../bridge.ts'
import { paneIn, useApp } from '../store.ts'
import { FormDialog } from '../ui/Dialog.tsx'
import { Field } from '../ui/Fields.tsx'
import { openPane } from './open-pane.ts'

const COMMAND_HINT = 'Quotes group words. No shell reads it: for pipes or variables, run sh -c "…".'

export function typedCommand(line: string): string[] {
  const command = splitCommandLine(line)
  if (command.length === 0) throw new Error('Type a command.')
  return command
}

export function RenameDialog({ paneId }: { paneId: string }): ReactNode {
  const name = useApp((state) => paneIn(state, paneId)?.name)
  return (
    <FormDialog
      title="Rename pane"
      submit="Rename"
      onSubmit={(field) => call('pane.rename', { paneId, name: field('name') })}
    >
      <Field
        label="Name"
        name="name"
        defaultValue={name ?? ''}
        maxLength={200}
        hint="Leave it empty to let the program name it."
        onFocus={({ target }) => target.select()}
      />
    </FormDialog>
  )
}

export function RunCommandDialog({ split }: { split?: Direction }): ReactNode {
  const run = (field: (name: string) => string): Promise<string> =>
    openPane(
      { kind: 'command', command: typedCommand(field('command')), timeLimitSeconds: Number(field('limit')) || null },
      split,
    )
  return (
    <FormDialog title="Run a command" submit="Run" onSubmit={run}>
      <Field label="Command" name="command" required placeholder="npm run dev" hint={COMMAND_HINT} />
      <Field
        label="Time limit in seconds"
        name="limit"
        type="number"
        min={1}
        max={TIME_LIMIT_MAX_SECONDS}
        placeholder="None"
      />
    </FormDialog>
  )
}
