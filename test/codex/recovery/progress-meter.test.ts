import { expect, it } from 'vitest'
import { ProgressMeter } from '../../../src/main/codex/recovery/progress-meter.ts'
import { indexNotice, indexSummary } from '../../../src/shared/codex/words/index-notices.ts'

const GB = 1e9
const at = (gigabytes, rows = 0) => ({
  state: 'leased',
  database: '/db',
  watermark: String(gigabytes),
  leaseExpiresAt: 702_000,
  rows,
})
const progress = async (_, watermark) => ({
  filesDone: 1800,
  filesTotal: 4829,
  bytesDone: watermark * GB,
  bytesTotal: 14 * GB,
})
const home = { path: '/home', reader: { progress } }

async function observe(...sightings) {
  const meter = new ProgressMeter(() => {})
  for (const [now, verdict] of sightings) {
    meter.observe(home, verdict, now)
    await meter.settled
  }
  const { bytesPerSecond, advancedAt } = meter
  return {
    verdict: sightings.at(-1)[1],
    phase: 'waiting',
    supervisor: null,
    failure: null,
    progress: meter.progress,
    bytesPerSecond,
    advancedAt,
  }
}

it('gives no estimate until it has seen two checkpoints being made', async () => {
  expect(indexNotice(await observe([0, at(5)]), 0).advice).toBe('Indexing resumes by itself in 11:42.')
  expect((await observe([0, at(5)], [60_000, at(6)])).bytesPerSecond).toBeNull()

  const measured = await observe([0, at(5)], [60_000, at(6)], [120_000, at(8)])
  expect(indexSummary({ ...measured, phase: 'claiming', claimantRuns: true }, 120_000)).toBe('indexing 57%, 3 min left')
  expect(indexNotice(measured, 600_000).advice).toBe('Indexing resumes by itself in 1:42, then takes about 3 min.')
})

it('reports new rows between checkpoints as a sign of life, and not as progress', async () => {
  const status = await observe([0, at(5, 10)], [1000, at(5, 11)])
  expect(indexNotice(status, 4000).advice).toBe('Another Codex process is doing it, and advanced 3 s ago.')
  expect(status.progress.bytesDone).toBe(5 * GB)
})
