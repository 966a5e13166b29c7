import type { Workspace } from '../../shared/workspace.ts'
import { isAnswering, isFolder, NotAnsweringError, untilAnswering } from '../hosts/answering.ts'
import type { Environment } from '../hosts/host.ts'
import type { Run } from '../process/run.ts'
import type { PaneParts } from './pane-parts.ts'
import { PaneProcess } from './pane-process.ts'
import type { Launch, Preparation, Program } from './program.ts'
import type { ScreenThread } from './screen/screen-thread.ts'

const TERMINAL_VARIABLES = { TERM: 'xterm-256color', COLORTERM: 'truecolor', TERM_PROGRAM: 'Tender' }

/** How long a folder may take to answer before a card says so. A card drops the keys that are held for the program. */
const CARD_DELAY_MS = 2000

/** What every pane needs from the rest of the app. */
export interface PaneContext {
  run: Run
  screens: ScreenThread
  /** Adds what lets a program in a workspace find Tender. */
  inWorkspace(env: Environment, workspace: Workspace): Promise<Environment>
  /** Refuses a start in a workspace that is being removed. */
  admit(workspace: Workspace): () => Promise<void>
}

/** Has a pane's program prepare its command, and starts that on a pty whose output goes to the pane's screen. */
export async function launchInPane(
  pane: PaneParts,
  context: PaneContext,
  preparation: Omit<Preparation, 'cwd'>,
): Promise<PaneProcess> {
  const { host, workspace, program, screen } = pane
  const cwd = await startingFolderOf(pane, preparation)
  const { command, standBy, timeLimitMs = null, isShell } = await prepare(program, { ...preparation, cwd })
  const own = { ...command.env, ...TERMINAL_VARIABLES, TENDER_PANE: pane.saved.id }
  const env = await context.inWorkspace(own, workspace)
  for (const watcher of pane.watchers) Object.assign(env, await watcher.variables?.(env))
  preparation.signal.throwIfAborted()
  screen.startFreshLine()

  const { id, name, size } = pane.saved
  const child = { host, command: { ...command, env }, role: 'pane', subject: id, standBy } as const
  return PaneProcess.start(
    context.run.children,
    { ...child, label: name ?? program.title(null), workspace: workspace.path, admit: context.admit(workspace) },
    {
      size,
      timeLimitMs,
      shell: isShell ? host.path.basename(command.file) : null,
      onOutput: (text) => screen.write(text),
    },
  )
}

/** Prepares again once a folder that the program needs, such as its agent's home, has begun to answer. */
async function prepare(program: Program, preparation: Preparation): Promise<Launch> {
  for (;;) {
    try {
      return await program.prepare(preparation)
    } catch (error) {
      if (!(error instanceof NotAnsweringError)) throw error
      await waitForFolder(error.path, preparation)
    }
  }
}

async function waitForFolder(folder: string, { signal, show }: Omit<Preparation, 'cwd'>): Promise<void> {
  show({ kind: 'waiting-for-folder', folder })
  await untilAnswering(folder, signal)
  show(null)
}

/** Waits until the pane's folder and its workspace's both answer, and says so meanwhile. */
async function startingFolderOf(
  { host, workspace, saved }: PaneParts,
  preparation: Omit<Preparation, 'cwd'>,
): Promise<string> {
  const { signal } = preparation
  const own = saved.cwd || workspace.path
  for (const path of new Set([workspace.path, own])) {
    const folder = host.outsidePath(path)
    if (!(await isAnswering(folder, { timeoutMs: CARD_DELAY_MS, signal }))) await waitForFolder(folder, preparation)
  }
  // Only a shell may start elsewhere. A command or an agent could do harm in a folder that it was not meant for.
  if (saved.spec.kind !== 'shell' || own === workspace.path) return own
  return (await isFolder(host.outsidePath(own)).catch(() => false)) ? own : workspace.path
}
