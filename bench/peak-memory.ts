import { type Outcome, run } from '../test/support/child.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { TENDER } from '../test/support/tender.ts'
import { inTurns, largest, type Measurement, size } from './measurement.ts'

/** Not `maxRSS`, which a process inherits from the one that forked it, here the bench. */
const PRINT_PEAK = `data:text/javascript,import { readFileSync } from 'node:fs'; process.on('exit', () =>
  console.error(/VmHWM:[^0-9]*([0-9]+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]))`

/** Runs the `tender` command, and notes its largest resident size. */
export function tenderWithPeak(args: string[], env: Env): Promise<Outcome & { peakMb: number }> {
  return nodeWithPeak([TENDER, ...args], env)
}

/** A command's peaks beside those of a Node that does nothing. */
export async function peakMemory(name: string, samples: number[], env: Env): Promise<Measurement> {
  const [empty = []] = await inTurns(3, async () => (await nodeWithPeak(['--eval', '0'], env)).peakMb)
  return {
    name,
    samples,
    reference: { name: 'an empty Node', samples: empty },
    format: size,
    statistic: largest,
    target: { atMost: 5 },
  }
}

async function nodeWithPeak(args: string[], env: Env): Promise<Outcome & { peakMb: number }> {
  const outcome = await run(process.execPath, ['--import', PRINT_PEAK, ...args], { env })
  const peakMb = Math.max(...outcome.stderr.split('\n').map((kilobytes) => (Number(kilobytes) * 1024) / 1e6 || 0))
  return { ...outcome, peakMb }
}
