import { type ComponentType, createElement, type ReactNode } from 'react'
import { HomesDialog } from './codex/homes/HomesDialog.tsx'
import { CommandPalette, NewPanePicker } from './commands/CommandPalette.tsx'
import { AboutDialog, ManualDialog, ReportDialog } from './help/HelpDialogs.tsx'
import { HistoryDialog } from './history/HistoryDialog.tsx'
import { KeepAttemptDialog, MergeDialog } from './merging/MergeDialog.tsx'
import { RemoveMergedDialog } from './merging/RemoveMergedDialog.tsx'
import { PastMessagesDialog } from './notices/PastMessages.tsx'
import { OverviewDialog } from './overview/OverviewDialog.tsx'
import { ContinueDialog } from './panes/ContinueDialog.tsx'
import { EndPanesDialog } from './panes/EndPanesDialog.tsx'
import { NewAgentDialog } from './panes/NewAgentDialog.tsx'
import { RenameDialog, RunCommandDialog } from './panes/PaneDialogs.tsx'
import { LeftoversDialog } from './processes/Leftovers.tsx'
import { QuitDialog } from './processes/QuitDialog.tsx'
import { SettingsDialog } from './settings/SettingsDialog.tsx'
import { type OpenDialog, useApp, usePage } from './store.ts'
import { SendToBackgroundDialog, StartTaskDialog, TaskDialog } from './tasks/TaskDialogs.tsx'
import { AttemptsDialog } from './workspaces/AttemptsDialog.tsx'
import { NewWorktreeDialog } from './workspaces/NewWorktreeDialog.tsx'
import { RemovedWorktreesDialog } from './workspaces/RemovedWorktreesDialog.tsx'
import { RemoveWorkspaceDialog } from './workspaces/RemoveWorkspaceDialog.tsx'

const DIALOGS: { [Kind in OpenDialog['kind']]: ComponentType<OpenDialog & { kind: Kind }> } = {
  palette: CommandPalette,
  'new-pane': NewPanePicker,
  'new-agent': NewAgentDialog,
  continue: ContinueDialog,
  'end-panes': EndPanesDialog,
  'removed-worktrees': RemovedWorktreesDialog,
  settings: SettingsDialog,
  overview: OverviewDialog,
  history: HistoryDialog,
  messages: PastMessagesDialog,
  homes: HomesDialog,
  leftovers: LeftoversDialog,
  manual: ManualDialog,
  'report-problem': ReportDialog,
  about: AboutDialog,
  'run-command': RunCommandDialog,
  rename: RenameDialog,
  'send-to-background': SendToBackgroundDialog,
  'new-worktree': NewWorktreeDialog,
  'remove-workspace': RemoveWorkspaceDialog,
  commit: MergeDialog,
  merge: MergeDialog,
  'remove-merged': RemoveMergedDialog,
  attempts: AttemptsDialog,
  'keep-attempt': KeepAttemptDialog,
  'remove-attempts': RemoveMergedDialog,
  'start-task': StartTaskDialog,
  task: TaskDialog,
}

/** One dialog at a time. The question before a quit lies over any other, which keeps what was typed into it. */
export function Dialogs(): ReactNode {
  const dialog = usePage((page) => page.dialog)
  const quit = useApp((state) => state.quit)
  return (
    <>
      {dialog && <DialogOf dialog={dialog} />}
      {'questionId' in quit && <QuitDialog {...quit} />}
    </>
  )
}

function DialogOf<Kind extends OpenDialog['kind']>({ dialog }: { dialog: OpenDialog & { kind: Kind } }): ReactNode {
  return createElement(DIALOGS[dialog.kind], dialog)
}
