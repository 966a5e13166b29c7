import { conversations } from '../src/shared/words/figures.ts'
import { type Outcome, run } from '../test/support/child.ts'
import { cleanUp, pendingSteps } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { backfillRow } from '../test/support/codex-index.ts'
import { type Codex, codexVersions, currentCodex } from '../test/support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady, wedge } from '../test/support/wedge.ts'
import { type Measurement, inTurns, time, timed } from './measurement.ts'

const ROUNDS = 9
const [SMALL, LARGE] = [2000, 20_000]
const EXEC = ['exec', '--skip-git-repo-check', 'hi']

/** Each sample is a new `tender` process, so the figure holds its start and its check of the databases too. */
export async function benchGate(): Promise<Measurement[]> {
  const home = codexHome({ conversations: SMALL, model: await stubModel() })
  await makeReady(home)
  const env = tenderEnv(home)
  const [plain = [], gated = []] = await inTurns(
    ROUNDS,
    () => timeAnswer(() => run(currentCodex.executable, EXEC, { env: home.env, cwd: home.project })),
    () => timeAnswer(() => tender(['codex', '--', ...EXEC], env, home.project)),
  )
  return [
    {
      name: '`tender codex` on a ready home',
      samples: gated,
      reference: { name: 'plain Codex', samples: plain },
      format: time,
      target: { atMost: 2 },
    },
  ]
}

export async function benchStandBy(): Promise<Measurement[]> {
  const measurements: Measurement[] = []
  for (const codex of codexVersions) {
    for (const count of codex.version === currentCodex.version ? [SMALL, LARGE] : [SMALL]) {
      const keep = pendingSteps()
      measurements.push(await standBy(codex, count).finally(() => cleanUp(keep)))
    }
  }
  return measurements
}

/** Only the first round makes the empty index, so the median is that of a copy. */
async function standBy(codex: Codex, count: number): Promise<Measurement> {
  const model = await stubModel()
  const healthy = codexHome({ conversations: count, model })
  const wedged = codexHome({ conversations: count, model })
  await makeReady(healthy, { codex })
  await wedge(wedged, { codex })
  const env = tenderEnv(wedged, { TENDER_CODEX: codex.executable })

  const [plain = [], onStandBy = []] = await inTurns(
    ROUNDS,
    () => timeAnswer(() => run(codex.executable, EXEC, { env: healthy.env, cwd: healthy.project })),
    () => timeAnswer(() => tender(['codex', '--now', '--', ...EXEC], env, wedged.project)),
  )
  if (backfillRow(wedged)?.status !== 'running') throw new Error('The home did not stay wedged.')
  return {
    name: `\`tender codex --now\`, Codex ${codex.version}, ${conversations(count)}`,
    samples: onStandBy,
    reference: { name: 'plain Codex on a healthy home', samples: plain },
    format: time,
    target: { atMost: 2.5 },
  }
}

function timeAnswer(start: () => Promise<Outcome>): Promise<number> {
  return timed(async () => {
    const { code, stdout, stderr } = await start()
    if (code !== 0 || !stdout.includes(STUB_ANSWER)) throw new Error(`Codex did not answer: ${stderr}`)
  })
}
