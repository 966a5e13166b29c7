import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { type BrowserWindow, dialog } from 'electron'
import { isAnswering } from '../hosts/answering.ts'

/**
 * Has the user choose a file or a folder, beginning at `startAt` or else their home folder. Electron would begin in
 * Downloads, and on Linux shows a hidden folder only when it begins there.
 */
export async function choose(window: BrowserWindow, what: 'folder' | 'file', startAt?: string): Promise<string | null> {
  const opens = what === 'folder' ? 'openDirectory' : 'openFile'
  const { filePaths } = await dialog.showOpenDialog(window, {
    defaultPath: startAt && (await isAnswering(startAt)) && existsSync(startAt) ? startAt : homedir(),
    // An alias of a program is kept as it is, so that the choice survives an upgrade.
    properties: [opens, 'showHiddenFiles', 'noResolveAliases', 'createDirectory'],
  })
  return filePaths[0] ?? null
}
