export type MenuName = 'File' | 'Edit' | 'View' | 'Pane' | 'Agent' | 'Review' | 'Help'

export interface CommandInfo {
  label: string
  menu: MenuName
  /** The default keys of macOS and of the others. There, Ctrl with a letter always has Shift: the rest are the shell's. */
  keys?: readonly [mac: string, other: string]
  /** A plain key, which counts only while a view of changes has the focus. */
  viewKey?: string
  /** Has a separator above it in its menu. */
  apart?: boolean
}

const TABLE = {
  'new-shell': { label: 'New Shell', menu: 'File', keys: ['Cmd+T', 'Ctrl+Shift+T'] },
  'new-pane': { label: 'New Pane from Profile…', menu: 'File', keys: ['Cmd+Shift+N', 'Ctrl+Shift+A'] },
  'run-command': { label: 'Run Command…', menu: 'File' },
  'start-task': { label: 'Start Task…', menu: 'File' },
  'open-folder': { label: 'Open Folder…', menu: 'File', keys: ['Cmd+O', 'Ctrl+Shift+O'], apart: true },
  'new-worktree': { label: 'New Worktree…', menu: 'File' },
  'compare-attempts': { label: 'Compare Attempts…', menu: 'File' },
  'open-in-editor': { label: 'Open in Editor', menu: 'File' },
  commit: { label: 'Commit…', menu: 'File' },
  merge: { label: 'Merge Worktree…', menu: 'File' },
  push: { label: 'Push', menu: 'File' },
  'remove-merged': { label: 'Remove Merged Worktrees…', menu: 'File' },
  'remove-workspace': { label: 'Remove Workspace…', menu: 'File' },
  'removed-worktrees': { label: 'Removed Worktrees…', menu: 'File' },
  settings: { label: 'Settings…', menu: 'File', keys: ['Cmd+,', 'Ctrl+,'], apart: true },
  quit: { label: 'Quit Tender', menu: 'File', keys: ['Cmd+Q', 'Ctrl+Shift+Q'], apart: true },

  copy: { label: 'Copy', menu: 'Edit', keys: ['Cmd+C', 'Ctrl+Shift+C'] },
  paste: { label: 'Paste', menu: 'Edit', keys: ['Cmd+V', 'Ctrl+Shift+V'] },
  'select-all': { label: 'Select All', menu: 'Edit', keys: ['Cmd+A', 'Ctrl+Shift+L'] },
  find: { label: 'Find…', menu: 'Edit', keys: ['Cmd+F', 'Ctrl+Shift+F'], apart: true },
  clear: { label: 'Clear Scrollback', menu: 'Edit', keys: ['Cmd+K', 'Ctrl+Shift+K'] },

  palette: { label: 'Command Palette…', menu: 'View', keys: ['Cmd+Shift+P', 'Ctrl+Shift+P'] },
  overview: { label: 'Overview…', menu: 'View', keys: ['Cmd+I', 'Ctrl+Shift+I'] },
  history: { label: 'History…', menu: 'View', keys: ['Cmd+Y', 'Ctrl+Shift+M'] },
  changes: { label: 'Show Changes', menu: 'View', keys: ['Cmd+Shift+G', 'Ctrl+Shift+G'] },
  messages: { label: 'Earlier Messages…', menu: 'View' },
  'next-attention': { label: 'Next Agent That Needs You', menu: 'View', keys: ['Cmd+J', 'Ctrl+Shift+J'] },
  'next-region': { label: 'Focus Notice, Sidebar or Terminal', menu: 'View', keys: ['Cmd+Shift+S', 'Ctrl+Shift+S'] },
  'next-tab': { label: 'Next Tab', menu: 'View', keys: ['Cmd+Shift+]', 'Ctrl+PageDown'], apart: true },
  'previous-tab': { label: 'Previous Tab', menu: 'View', keys: ['Cmd+Shift+[', 'Ctrl+PageUp'] },
  'next-workspace': { label: 'Next Workspace', menu: 'View', keys: ['Cmd+Alt+]', 'Ctrl+Shift+PageDown'] },
  'previous-workspace': { label: 'Previous Workspace', menu: 'View', keys: ['Cmd+Alt+[', 'Ctrl+Shift+PageUp'] },
  'fold-sidebar': { label: 'Fold or Unfold Sidebar', menu: 'View', keys: ['Cmd+B', 'Ctrl+Shift+X'], apart: true },
  'sidebar-wider': { label: 'Make Sidebar Wider', menu: 'View' },
  'sidebar-narrower': { label: 'Make Sidebar Narrower', menu: 'View' },
  'font-larger': { label: 'Larger Font', menu: 'View', keys: ['Cmd+=', 'Ctrl+='], apart: true },
  'font-smaller': { label: 'Smaller Font', menu: 'View', keys: ['Cmd+-', 'Ctrl+-'] },
  'font-normal': { label: 'Normal Font Size', menu: 'View', keys: ['Cmd+0', 'Ctrl+0'] },

  'split-right': { label: 'Split Right', menu: 'Pane', keys: ['Cmd+D', 'Ctrl+Shift+D'] },
  'split-down': { label: 'Split Down', menu: 'Pane', keys: ['Cmd+Shift+D', 'Ctrl+Shift+E'] },
  zoom: { label: 'Zoom Pane', menu: 'Pane', keys: ['Cmd+Shift+Enter', 'Ctrl+Shift+Z'] },
  'focus-left': {
    label: 'Focus Pane to the Left',
    menu: 'Pane',
    keys: ['Cmd+Alt+Left', 'Ctrl+Shift+Left'],
    apart: true,
  },
  'focus-right': { label: 'Focus Pane to the Right', menu: 'Pane', keys: ['Cmd+Alt+Right', 'Ctrl+Shift+Right'] },
  'focus-up': { label: 'Focus Pane Above', menu: 'Pane', keys: ['Cmd+Alt+Up', 'Ctrl+Shift+Up'] },
  'focus-down': { label: 'Focus Pane Below', menu: 'Pane', keys: ['Cmd+Alt+Down', 'Ctrl+Shift+Down'] },
  wider: { label: 'Make Pane Wider', menu: 'Pane', keys: ['Cmd+Ctrl+Right', 'Alt+Shift+Right'], apart: true },
  narrower: { label: 'Make Pane Narrower', menu: 'Pane', keys: ['Cmd+Ctrl+Left', 'Alt+Shift+Left'] },
  taller: { label: 'Make Pane Taller', menu: 'Pane', keys: ['Cmd+Ctrl+Down', 'Alt+Shift+Down'] },
  shorter: { label: 'Make Pane Shorter', menu: 'Pane', keys: ['Cmd+Ctrl+Up', 'Alt+Shift+Up'] },
  'even-out': { label: 'Even Out Panes', menu: 'Pane', keys: ['Cmd+Ctrl+=', 'Ctrl+Shift+B'] },
  rename: { label: 'Rename Pane…', menu: 'Pane', keys: ['Cmd+Shift+R', 'Ctrl+Shift+R'], apart: true },
  restart: { label: 'Restart Pane', menu: 'Pane' },
  'continue-elsewhere': { label: 'Continue Elsewhere…', menu: 'Pane' },
  'send-to-background': { label: 'Send to Background…', menu: 'Pane' },
  'close-pane': { label: 'Close Pane', menu: 'Pane', keys: ['Cmd+W', 'Ctrl+Shift+W'] },
  'close-tab': { label: 'Close Tab', menu: 'Pane' },
  'reopen-pane': { label: 'Reopen Closed Pane', menu: 'Pane', keys: ['Cmd+Shift+T', 'Ctrl+Shift+Y'] },

  'new-agent': { label: 'New Agent with a Prompt…', menu: 'Agent' },
  'new-default-agent': { label: 'New Default Agent', menu: 'Agent', keys: ['Cmd+N', 'Ctrl+Shift+N'] },
  homes: { label: 'Codex Homes…', menu: 'Agent', keys: ['Cmd+Shift+H', 'Ctrl+Shift+H'], apart: true },

  'next-file': { label: 'Next File', menu: 'Review', viewKey: ']' },
  'previous-file': { label: 'Previous File', menu: 'Review', viewKey: '[' },
  'next-hunk': { label: 'Next Hunk', menu: 'Review', viewKey: 'N' },
  'previous-hunk': { label: 'Previous Hunk', menu: 'Review', viewKey: 'P' },
  comment: { label: 'Comment on Selected Lines', menu: 'Review', viewKey: 'C', apart: true },
  'send-comments': { label: 'Send Comments to Agent', menu: 'Review', viewKey: 'Shift+Enter' },
  'mark-viewed': { label: 'Mark File as Viewed', menu: 'Review', viewKey: 'V' },
  'wrap-lines': { label: 'Wrap Lines', menu: 'Review', viewKey: 'W', apart: true },
  'side-by-side': { label: 'Side by Side', menu: 'Review', viewKey: 'S' },

  manual: { label: 'Manual', menu: 'Help' },
  shortcuts: { label: 'Keyboard Shortcuts…', menu: 'Help' },
  'report-problem': { label: 'Report a Problem…', menu: 'Help' },
  leftovers: { label: 'Detached Processes…', menu: 'Help', apart: true },
  'copy-diagnostics': { label: 'Copy Diagnostics', menu: 'Help' },
  'show-log': { label: 'Show Log File', menu: 'Help' },
  about: { label: 'About Tender', menu: 'Help', apart: true },
} as const satisfies Record<string, CommandInfo>

export type CommandId = keyof typeof TABLE

/** The menus, the palette and the keyboard are all made from this, with `agent-commands.ts` and `keys/key-map.ts`. */
export const COMMANDS: Record<CommandId, CommandInfo> = TABLE

export const COMMAND_IDS = Object.keys(TABLE) as CommandId[]

export function acceleratorOf(id: CommandId, platform: string): string | undefined {
  return COMMANDS[id].keys?.[platform === 'darwin' ? 0 : 1]
}
