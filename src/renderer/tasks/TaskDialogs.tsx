import type { ReactNode } from 'react'
import { taskSummary } from '../../shared/words/tasks.ts'
import { act, call } from '../bridge.ts'
import { COMMAND_HINT, typedCommand } from '../panes/PaneDialogs.tsx'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, Field, FormDialog } from '../ui/Dialog.tsx'

export function StartTaskDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const start = (field: (name: string) => string): Promise<void> =>
    call('task.start', {
      workspaceId,
      name: field('name'),
      command: typedCommand(field('command')),
      healthUrl: field('health') || null,
    })
  return (
    <FormDialog title="Start a task" submit="Start" onSubmit={start}>
      <Field label="Name" name="name" required />
      <Field label="Command" name="command" required hint={COMMAND_HINT} />
      <Field label="Health check" name="health" />
    </FormDialog>
  )
}

export function SendToBackgroundDialog({ paneId }: { paneId: string }): ReactNode {
  return (
    <FormDialog
      title="Send to background"
      submit="Send"
      onSubmit={(field) => call('task.from-pane', { paneId, name: field('name'), healthUrl: null })}
    >
      <Field label="Name" name="name" required />
    </FormDialog>
  )
}

export function TaskDialog({ workspaceId, name }: { workspaceId: string; name: string }): ReactNode {
  const task = useApp(({ tasks }) => tasks.find((one) => one.workspaceId === workspaceId && one.name === name))
  return (
    <Dialog title={name}>
      <p>{task && taskSummary(task)}</p>
      <Button onClick={() => act('task.stop', { workspaceId, name })}>Stop</Button>
    </Dialog>
  )
}
