import type { Terminal } from '@xterm/xterm'
import { LARGEST_PICTURE, PICTURE_TYPES } from '../../shared/terminal/paste.ts'
import { call } from '../bridge.ts'

/**
 * Pastes what was dropped or is on the clipboard: the paths of files, or else text, or else a picture, as a file.
 * A spreadsheet's cells come as both text and a picture, and a picture from a browser may come with its address.
 */
export async function pasteTransfer(paneId: string, xterm: Terminal, transfer: DataTransfer): Promise<void> {
  const files = Array.from(transfer.files)
  const text = transfer.getData('text/plain')
  const paths = files.map((file) => window.tender.pathOf(file)).filter(Boolean)
  if (paths.length === 0 && (files.length === 0 || /\S/.test(text.replace(/^(https?|blob|data):\S+$/, '')))) {
    if (text) xterm.paste(text)
    return
  }
  if (paths.length === 0) for (const file of files) paths.push(await saveAsFile(file))
  // An agent attaches a picture if a paste is its path alone.
  for (const word of await call('pane.quote-paths', { paneId, paths })) xterm.paste(word)
}

async function saveAsFile(picture: File): Promise<string> {
  const type = PICTURE_TYPES.find((name) => picture.type === `image/${name}`)
  if (!type)
    throw new Error(`${picture.name} is not a PNG, JPEG, GIF or WebP picture. Save it, and drop the file here.`)
  if (picture.size > LARGEST_PICTURE.bytes) throw new Error(LARGEST_PICTURE.refusal)
  return call('pane.save-picture', { type, bytes: new Uint8Array(await picture.arrayBuffer()) })
}
