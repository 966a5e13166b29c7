// `npm run chaos -- [--rounds N] [--seed S]` kills supervisors, claimants of real Codex and Tenders on a stand-by, at
// seeded random moments.
import { randomInt } from 'node:crypto'
import { Command, InvalidArgumentError } from 'commander'
import { runScript, throwIfInterrupted } from '../scripts/lifetime.js'
import { cleanUp } from '../test/support/clean-up.ts'
import { planRound } from './plan.ts'
import { playRound } from './round.ts'

/** Most strikes land. With fewer than this share, the rounds have not tested what they are meant to. */
const LEAST_SHARE_LANDED = 0.25

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number from 1 to 999999999.')
  return Number(text)
}

const { rounds, seed } = new Command('npm run chaos --')
  .option('--rounds <count>', 'how many rounds to play', parseCount, 200)
  .option(
    '--seed <number>',
    'the seed of the first round; each later round has the next',
    parseCount,
    randomInt(1, 1e8),
  )
  .parse()
  .opts<{ rounds: number; seed: number }>()

await runScript(async () => {
  console.log(`Playing ${rounds} rounds from seed ${seed}.`)
  const totals = new Map<string, number>()
  const aimed = { claimant: 0, Tender: 0 }
  const landed = { claimant: 0, Tender: 0 }
  for (let round = seed; round < seed + rounds; round++) {
    const plan = planRound(round)
    try {
      const hits = await playRound(plan)
      aimed.claimant += plan.strikes.filter(({ victim }) => victim !== 'supervisor').length
      aimed.Tender += plan.strikes.filter(({ victim }) => victim !== 'claimant').length
      // A strike on a stand-by always lands.
      for (const { victim } of hits)
        if (victim !== 'Tender on a stand-by') landed[victim === 'claimant' ? victim : 'Tender']++
      const events = hits.map(({ signal, victim }) => `${signal} to a ${victim}`)
      console.log(`${round}  ${plan.index}: ${events.join(', ') || 'finished before the first strike'}`)
      for (const event of events) totals.set(event, (totals.get(event) ?? 0) + 1)
    } catch (error) {
      throwIfInterrupted()
      console.error(error, `\nThe plan was ${JSON.stringify(plan)}. Play it again with --rounds 1 --seed ${round}.`)
      return 1
    } finally {
      await cleanUp()
    }
  }
  for (const [event, count] of [...totals].sort()) console.log(`${String(count).padStart(5)}  ${event}`)
  for (const victim of ['claimant', 'Tender'] as const) {
    if (landed[victim] >= aimed[victim] * LEAST_SHARE_LANDED) continue
    console.error(`Only ${landed[victim]} of ${aimed[victim]} strikes at a ${victim} landed, which proves too little.`)
    return 1
  }
  console.log(`${rounds} rounds ended with a complete index, never two supervisors, no lost turn and no stray process.`)
  return 0
})
