import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openShell } from './footprint.ts'
import type { Measurement } from './measurement.ts'
import { openTender } from './windows.ts'

/** Longer than the longest pause between two saves. */
const SAMPLE_MS = 70_000
const POLL_MS = 100

/** The scrollback is filled with text that cannot be compressed. */
export async function benchDisk(): Promise<Measurement[]> {
  const app = await openTender()
  const pane = await openShell(app)
  await pane.run('head -c 900000 /dev/urandom | base64 -w 100; while :; do echo "line $((++n))"; sleep 1; done')
  await pane.shows('line 2')
  const folder = join(app.env.TENDER_DATA_DIR ?? '', 'scrollback')
  const versions = new Map<string, number>()
  const look = () => {
    for (const name of readdirSync(folder).filter((file) => file.endsWith('.gz'))) {
      const { mtimeMs, size } = statSync(join(folder, name))
      versions.set(`${name} ${mtimeMs}`, size)
    }
    return [...versions.values()].reduce((sum, size) => sum + size, 0)
  }
  const before = look()
  for (const end = performance.now() + SAMPLE_MS; performance.now() < end; look()) await sleep(POLL_MS)
  const kilobytesPerSecond = (look() - before) / SAMPLE_MS
  return [
    {
      name: 'Written to disk by a full pane that prints a line a second',
      figure: `${kilobytesPerSecond.toFixed(1)} kB/s`,
      reference: `${(Math.max(...versions.values()) / 1000).toFixed(0)} kB for one save`,
      target: '≤ 40 kB/s',
      met: kilobytesPerSecond > 0 && kilobytesPerSecond <= 40,
    },
  ]
}
