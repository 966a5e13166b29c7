import { type Outcome, run } from '../test/support/child.ts'
import { cleanUp, pendingSteps } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { backfillRow } from '../test/support/codex-index.ts'
import { type Codex, codexVersions } from '../test/support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady, wedge } from '../test/support/wedge.ts'
import { conversations } from '../src/shared/words/figures.ts'
import type { Measurement } from './measurement.ts'

const ALLOWED_EXTRA_MS = 1000

/** Indexing the large histories would take minutes. A small one can only make plain Codex faster. */
const HEALTHY_CONVERSATIONS = 200

const EXEC = ['exec', '--skip-git-repo-check', 'hi']

/** `tender codex --now -- exec hi` on a wedged home, beside plain Codex on a healthy one. The two take turns. */
export async function benchStandBy(sizes = [2000, 20_000], rounds = 5): Promise<Measurement[]> {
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
  const healthy = codexHome({ conversations: Math.min(size, HEALTHY_CONVERSATIONS), model })
  const wedged = codexHome({ conversations: size, model })
  await makeReady(healthy, { codex })
  await wedge(wedged, { codex })
  const env = tenderEnv(wedged, { TENDER_CODEX: codex.executable })

  const [plain, onStandBy]: [number[], number[]] = [[], []]
  for (let round = 0; round < rounds; round++) {
    plain.push(await timed(() => run(codex.executable, EXEC, { env: healthy.env, cwd: healthy.project })))
    onStandBy.push(await timed(() => tender(['codex', '--now', '--', ...EXEC], env, wedged.project)))
  }
  if (backfillRow(wedged)?.status !== 'running') throw new Error('The home did not stay wedged.')

  const extra = median(onStandBy) - median(plain)
  return {
    name: `tender codex --now, Codex ${codex.version}, ${conversations(size)}`,
    figure: `${seconds(median(onStandBy))} (${seconds(extra)} longer)`,
    reference: `plain Codex on a healthy home: ${seconds(median(plain))}`,
    target: `at most ${seconds(ALLOWED_EXTRA_MS)} longer`,
    met: extra <= ALLOWED_EXTRA_MS,
  }
}

async function timed(start: () => Promise<Outcome>): Promise<number> {
  const startedAt = performance.now()
  const { code, stdout, stderr } = await start()
  if (code !== 0 || !stdout.includes(STUB_ANSWER)) throw new Error(`Codex did not answer: ${stderr}`)
  return performance.now() - startedAt
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`
}
