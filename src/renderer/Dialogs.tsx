import type { ReactNode } from 'react'
import { CommandPalette, NewPanePicker } from './commands/CommandPalette.tsx'
import { AboutDialog, ManualDialog, ReportDialog } from './help/HelpDialogs.tsx'
import { HomesDialog } from './codex/homes/HomesDialog.tsx'
import { EndPanesDialog } from './panes/EndPanesDialog.tsx'
import { NewAgentDialog } from './panes/NewAgentDialog.tsx'
import { RenameDialog, RunCommandDialog } from './panes/PaneDialogs.tsx'
import { LeftoversDialog } from './processes/Leftovers.tsx'
import { QuitDialog } from './processes/QuitDialog.tsx'
import { SettingsDialog } from './settings/SettingsDialog.tsx'
import { type OpenDialog, useApp, usePage } from './store.ts'
import { SendToBackgroundDialog, StartTaskDialog, TaskDialog } from './tasks/TaskDialogs.tsx'
import { NewWorktreeDialog } from './workspaces/NewWorktreeDialog.tsx'
import { RemovedWorktreesDialog } from './workspaces/RemovedWorktreesDialog.tsx'
import { RemoveWorkspaceDialog } from './workspaces/RemoveWorkspaceDialog.tsx'

/** One dialog at a time. The question before a quit lies over any other, which keeps what was typed into it. */
export function Dialogs(): ReactNode {
  const dialog = usePage((page) => page.dialog)
  const quit = useApp((state) => state.quit)
  return (
    <>
      {dialog && dialogFor(dialog)}
      {'questionId' in quit && <QuitDialog {...quit} />}
    </>
  )
}

function dialogFor(dialog: OpenDialog): ReactNode {
  switch (dialog.kind) {
    case 'palette':
      return <CommandPalette />
    case 'new-pane':
      return <NewPanePicker />
    case 'new-agent':
      return <NewAgentDialog />
    case 'end-panes':
      return <EndPanesDialog {...dialog} />
    case 'removed-worktrees':
      return <RemovedWorktreesDialog />
    case 'settings':
      return <SettingsDialog />
    case 'homes':
      return <HomesDialog />
    case 'leftovers':
      return <LeftoversDialog />
    case 'manual':
      return <ManualDialog page={dialog.page} />
    case 'report-problem':
      return <ReportDialog />
    case 'about':
      return <AboutDialog />
    case 'run-command':
      return <RunCommandDialog split={dialog.split} />
    case 'rename':
      return <RenameDialog paneId={dialog.paneId} />
    case 'send-to-background':
      return <SendToBackgroundDialog paneId={dialog.paneId} />
    case 'new-worktree':
      return <NewWorktreeDialog workspaceId={dialog.workspaceId} />
    case 'remove-workspace':
      return <RemoveWorkspaceDialog workspaceId={dialog.workspaceId} />
    case 'start-task':
      return <StartTaskDialog workspaceId={dialog.workspaceId} />
    case 'task':
      return <TaskDialog workspaceId={dialog.workspaceId} name={dialog.name} />
  }
}
