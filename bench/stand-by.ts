import { type Outcome, run } from '../test/support/child.ts'
import { cleanUp, pendingSteps } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { backfillRow } from '../test/support/codex-index.ts'
import { type Codex, codexVersions } from '../test/support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady, wedge } from '../test/support/wedge.ts'
import { conversations } from '../src/shared/words/figures.ts'
import { type Measurement, medians, time, timed } from './measurement.ts'

const ALLOWED_EXTRA_MS = 400

const EXEC = ['exec', '--skip-git-repo-check', 'hi']

/**
 * `tender codex --now -- exec hi` on a wedged home, beside plain Codex on a healthy one of the same size. The two take turns.
 * Only the first round makes the empty index, so the median is that of a copy.
 */
export async function benchStandBy(sizes = [2000, 20_000], rounds = 11): Promise<Measurement[]> {
  const measurements: Measurement[] = []
  for (const codex of codexVersions) {
    for (const size of sizes) {
      const keep = pendingSteps()
      measurements.push(await measure(codex, size, rounds).finally(() => cleanUp(keep)))
    }
  }
  return measurements
}

async function measure(codex: Codex, size: number, rounds: number): Promise<Measurement> {
  const model = await stubModel()
  const healthy = codexHome({ conversations: size, model })
  const wedged = codexHome({ conversations: size, model })
  await makeReady(healthy, { codex })
  await wedge(wedged, { codex })
  const env = tenderEnv(wedged, { TENDER_CODEX: codex.executable })

  const [plainMs = 0, standByMs = 0] = await medians(
    rounds,
    () => timeAnswer(() => run(codex.executable, EXEC, { env: healthy.env, cwd: healthy.project })),
    () => timeAnswer(() => tender(['codex', '--now', '--', ...EXEC], env, wedged.project)),
  )
  if (backfillRow(wedged)?.status !== 'running') throw new Error('The home did not stay wedged.')

  const extra = standByMs - plainMs
  return {
    name: `\`tender codex --now\`, Codex ${codex.version}, ${conversations(size)}`,
    figure: `${time(standByMs)} (${time(extra)} longer)`,
    reference: `${time(plainMs)} on a healthy home`,
    target: `≤ ${time(ALLOWED_EXTRA_MS)} longer`,
    met: extra <= ALLOWED_EXTRA_MS,
  }
}

function timeAnswer(start: () => Promise<Outcome>): Promise<number> {
  return timed(async () => {
    const { code, stdout, stderr } = await start()
    if (code !== 0 || !stdout.includes(STUB_ANSWER)) throw new Error(`Codex did not answer: ${stderr}`)
  })
}
