import { createReadStream } from 'node:fs'
import * as z from 'zod'
import type { Home } from '../../codex/home/home.ts'
import { linesOf } from '../../codex/index/json-lines.ts'
import { isCompressed } from '../../codex/index/rollout-files.ts'
import { statOf } from '../../codex/home/host-files.ts'

/** The line that ends a turn is among a file's last, and short if the turn failed. */
const TAIL_BYTES = 64 * 1024

const turnEndSchema = z.object({
  timestamp: z.iso.datetime(),
  payload: z.object({ type: z.literal('task_complete'), turn_id: z.string() }),
})

export interface TurnTimes {
  startedAt: number
  endedAt: number
}

/** When the latest turn in a conversation's files began and ended. Null if none has ended near the end of a file. */
export async function lastTurnIn(home: Home, files: string[]): Promise<TurnTimes | null> {
  let last: TurnTimes | null = null
  for (const file of files.filter((path) => !isCompressed(path))) {
    const start = Math.max(0, ((await statOf(home, file))?.size ?? 0) - TAIL_BYTES)
    for await (const line of linesOf(createReadStream(home.host.outsidePath(file), { start }))) {
      const turn = line.includes('"task_complete"') ? turnEndedBy(line) : null
      if (turn && turn.endedAt > (last?.endedAt ?? 0)) last = turn
    }
  }
  return last
}

function turnEndedBy(line: string): TurnTimes | null {
  try {
    const { timestamp, payload } = turnEndSchema.parse(JSON.parse(line))
    // The id is a version 7 UUID, which begins with the time. A fork may date the lines that it copies anew.
    const startedAt = Number.parseInt(payload.turn_id.replace('-', '').slice(0, 12), 16)
    return { startedAt, endedAt: Date.parse(timestamp) }
  } catch {
    // The first line of the tail is cut.
    return null
  }
}
