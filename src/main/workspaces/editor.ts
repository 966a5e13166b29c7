import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { NO_EDITOR } from '../../shared/words/changes.ts'
import type { Environment, Host } from '../hosts/host.ts'
import { findCommand } from '../panes/plain-programs.ts'
import { editorCommand, type FileLocation } from './editor-arguments.ts'

/** Each of these takes a folder, and then a file to show in it. */
const KNOWN_EDITORS = ['code', 'cursor', 'zed', 'codium', 'windsurf', 'subl', 'idea']

/** Opens a folder, or a file in it, in the user's editor. That is the user's program from then on, so it is neither put on record nor stopped. */
export async function openInEditor(
  host: Host,
  env: Environment,
  chosen: string[],
  folder: string,
  file?: FileLocation,
): Promise<void> {
  const found = chosen.length > 0 ? [] : await Promise.all(KNOWN_EDITORS.map((name) => host.which(name, env)))
  const editor = chosen.length > 0 ? chosen : found.flatMap((program) => program ?? []).slice(0, 1)
  if (editor.length === 0) throw new Error(NO_EDITOR)
  // The host's wrapper knows how to run a batch file, and closes the descriptors of the panes.
  const held = host.hold(await findCommand(host, editorCommand(editor, folder, file), await host.userHome(), env), 0)
  const options = { cwd: held.cwd, env: held.env, detached: true, windowsHide: true }
  const child = spawn(held.file, held.args, { ...options, stdio: ['pipe', 'ignore', 'ignore'] })
  await once(child, 'spawn')
  child.stdin.on('error', () => {}).end(held.release)
  child.unref()
}
