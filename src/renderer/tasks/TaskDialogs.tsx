import type { ReactNode } from 'react'
import { BACKGROUND_EXPLANATION, HEALTH_HINT, TASK_ERRORS, taskCommandHint } from '../../shared/words/tasks.ts'
import { call } from '../bridge.ts'
import { typedCommand } from '../panes/PaneDialogs.tsx'
import { paneIn, useApp, useTask } from '../store.ts'
import { Dialog, FormDialog, useClosing } from '../ui/Dialog.tsx'
import { Field } from '../ui/Fields.tsx'
import { TaskDetails } from './TaskDetails.tsx'

type Fields = (name: string) => string

export function StartTaskDialog({ workspaceId }: { workspaceId: string }): ReactNode {
  const port = useApp(({ workspaces }) => workspaces.find(({ id }) => id === workspaceId)?.port)
  const start = (field: Fields): Promise<void> =>
    call('task.launch', { workspaceId, command: typedCommand(field('command')), ...nameAndCheck(field) })
  return (
    <FormDialog title="Start a task" submit="Start" onSubmit={start}>
      <NameField />
      <Field
        label="Command"
        name="command"
        required
        placeholder="npm run dev -- --port $TENDER_PORT"
        hint={taskCommandHint(port ?? 0)}
      />
      <HealthField />
    </FormDialog>
  )
}

export function SendToBackgroundDialog({ paneId }: { paneId: string }): ReactNode {
  const paneName = useApp((state) => paneIn(state, paneId)?.name)
  const send = (field: Fields): Promise<void> => call('task.from-pane', { paneId, ...nameAndCheck(field) })
  return (
    <FormDialog title="Send to background" submit="Send" onSubmit={send}>
      <p className="muted">{BACKGROUND_EXPLANATION}</p>
      <NameField suggestion={paneName ?? ''} />
      <HealthField />
    </FormDialog>
  )
}

export function TaskDialog({ workspaceId, name }: { workspaceId: string; name: string }): ReactNode {
  const task = useTask(workspaceId, name)
  const closed = useClosing()
  return (
    <Dialog title={name} wide>
      {task ? <TaskDetails task={task} closed={closed} /> : <p>{TASK_ERRORS.unknown(name)}</p>}
    </Dialog>
  )
}

function NameField({ suggestion }: { suggestion?: string }): ReactNode {
  return <Field label="Name" name="name" required maxLength={200} placeholder="web" defaultValue={suggestion} />
}

function HealthField(): ReactNode {
  return <Field label="Health check" name="health" placeholder="http://localhost:$TENDER_PORT/" hint={HEALTH_HINT} />
}

function nameAndCheck(field: Fields): { name: string; healthUrl: string | null } {
  return { name: field('name'), healthUrl: field('health').trim() || null }
}
