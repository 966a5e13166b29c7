import { type Outcome, run } from '../test/support/child.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { TENDER } from '../test/support/tender.ts'

const PRINT_PEAK = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))'

/** Runs the `tender` command, and notes its largest resident size. */
export async function tenderWithPeak(args: string[], env: Env): Promise<Outcome & { peakMb: number }> {
  const outcome = await run(process.execPath, ['--import', PRINT_PEAK, TENDER, ...args], { env })
  const peakMb = Math.max(...outcome.stderr.split('\n').map((kilobytes) => (Number(kilobytes) * 1024) / 1e6 || 0))
  return { ...outcome, peakMb }
}
