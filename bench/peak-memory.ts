import { type Outcome, run } from '../test/support/child.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { TENDER } from '../test/support/tender.ts'

/** Not `maxRSS`, which a process inherits from the one that forked it, here the bench. */
const PRINT_PEAK = `data:text/javascript,import { readFileSync } from 'node:fs'; process.on('exit', () =>
  console.error(/VmHWM:[^0-9]*([0-9]+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]))`

/** Runs the `tender` command, and notes its largest resident size. */
export async function tenderWithPeak(args: string[], env: Env): Promise<Outcome & { peakMb: number }> {
  const outcome = await run(process.execPath, ['--import', PRINT_PEAK, TENDER, ...args], { env })
  const peakMb = Math.max(...outcome.stderr.split('\n').map((kilobytes) => (Number(kilobytes) * 1024) / 1e6 || 0))
  return { ...outcome, peakMb }
}
