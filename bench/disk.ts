import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../test/support/until.ts'
import { openShell } from './footprint.ts'
import { type Measurement, largest, size } from './measurement.ts'
import { openTender } from './windows.ts'

/** Longer than the longest pause between two saves. */
const SAMPLE_MS = 70_000
const POLL_MS = 100

/** The scrollback is filled with text that cannot be compressed. */
export async function benchDisk(): Promise<Measurement[]> {
  const app = await openTender()
  const pane = await openShell(app)
  await pane.run('head -c 900000 /dev/urandom | base64 -w 100; while :; do echo "line $((++n))"; sleep 1; done')
  await until(async () => (await pane.text()).includes('line 2'))
  const folder = join(app.env.TENDER_DATA_DIR ?? '', 'scrollback')
  const versions = new Map<string, number>()
  const look = () => {
    for (const name of readdirSync(folder).filter((file) => file.endsWith('.gz'))) {
      const { mtimeMs, size: bytes } = statSync(join(folder, name))
      versions.set(`${name} ${mtimeMs}`, bytes / 1e6)
    }
    return [...versions.values()].reduce((sum, megabytes) => sum + megabytes, 0)
  }
  const before = look()
  for (const end = performance.now() + SAMPLE_MS; performance.now() < end; look()) await sleep(POLL_MS)
  const aMinute = ((look() - before) * 60_000) / SAMPLE_MS
  if (aMinute === 0) throw new Error('The pane was never saved.')
  return [
    {
      name: 'Written in a minute by a full pane that prints a line a second',
      samples: [aMinute],
      reference: { name: 'one save', samples: [...versions.values()] },
      format: size,
      statistic: largest,
      target: { atMost: 3 },
    },
  ]
}
