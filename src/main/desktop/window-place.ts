// The window's size and place, kept from run to run.
import { join } from 'node:path'
import { type BrowserWindow, type Rectangle, screen } from 'electron'
import * as z from 'zod'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { readStored, writeStored } from '../storage/stored-file.ts'

const side = z.int().positive()

const PLACE = { schema: z.object({ x: z.int(), y: z.int(), width: side, height: side, isMaximized: z.boolean() }) }

export type WindowPlace = z.infer<typeof PLACE.schema>

/** A drag gives an event for each pixel. */
const SAVE_DELAY_MS = 500

/** Where the window was, moved onto the nearest display if its own has gone. Null if that is not known. */
export async function lastPlace({ dataFolder }: Run): Promise<WindowPlace | null> {
  const stored = await readStored(pathIn(dataFolder), PLACE)
  if (stored.kind !== 'found') return null
  const { isMaximized, ...bounds } = stored.value
  return { ...fitted(bounds, screen.getDisplayMatching(bounds).workArea), isMaximized }
}

export function keepPlace(window: BrowserWindow, { dataFolder, saves, log }: Run, shutdown: Shutdown): void {
  const path = pathIn(dataFolder)
  let timer: NodeJS.Timeout | undefined
  const save = async (): Promise<void> => {
    clearTimeout(timer)
    timer = undefined
    if (window.isDestroyed()) return
    const place = { ...window.getNormalBounds(), isMaximized: window.isMaximized() }
    await saves
      .save(path, () => writeStored(path, PLACE, place))
      .catch((error) => log("Could not save the window's place", error))
  }
  const saveSoon = (): void => void (timer = timer?.refresh() ?? setTimeout(() => void save(), SAVE_DELAY_MS))
  window.on('resize', saveSoon).on('move', saveSoon)
  shutdown.add('stop-starting', "save the window's place", () => timer && save())
}

function fitted(bounds: Rectangle, area: Rectangle): Rectangle {
  const [width, height] = [Math.min(bounds.width, area.width), Math.min(bounds.height, area.height)]
  const x = Math.min(Math.max(bounds.x, area.x), area.x + area.width - width)
  const y = Math.min(Math.max(bounds.y, area.y), area.y + area.height - height)
  return { x, y, width, height }
}

function pathIn(dataFolder: string): string {
  return join(dataFolder, 'window.json')
}
