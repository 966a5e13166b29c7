/** One row of the report: Tender's samples, and those of a reference from the same run. */
export interface Measurement {
  name: string
  samples: number[]
  reference: { name: string; samples: number[] }
  format: (value: number) => string
  /** Makes one figure of a side's samples. The median, unless given. */
  statistic?: (samples: number[]) => number
  /** For Tender's figure divided by the reference's. */
  target: { atMost: number } | { atLeast: number }
}

export const TABLE_HEAD = '| Measure | Tender | Reference | Ratio | Target | Met |\n|---|---|---|---|---|---|'

/** A ratio that is not a number, as of no samples, misses its target. */
export function judge(measurement: Measurement): { row: string; isMet: boolean } {
  const { name, samples, reference, format, statistic = median, target } = measurement
  const ratio = statistic(samples) / statistic(reference.samples)
  const isMet = 'atMost' in target ? ratio <= target.atMost : ratio >= target.atLeast
  const withSpread = (all: number[]) =>
    `${format(statistic(all))} (${all.length === 1 ? 'once' : `${format(Math.min(...all))} to ${format(largest(all))}, of ${all.length}`})`
  const cells = [
    name,
    withSpread(samples),
    `${reference.name}: ${withSpread(reference.samples)}`,
    `${ratio.toPrecision(3)} ×`,
    'atMost' in target ? `≤ ${target.atMost} ×` : `≥ ${target.atLeast} ×`,
    isMet ? 'yes' : 'NO',
  ]
  return { row: `| ${cells.join(' | ')} |`, isMet }
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN
}

export const median = (values: number[]): number => percentile(values, 0.5)
export const largest = (values: number[]): number => percentile(values, 1)
export const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Samples of each, taken in turns so that a busy moment hits all alike. */
export async function inTurns(rounds: number, ...measures: (() => Promise<number>)[]): Promise<number[][]> {
  const samples = measures.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of measures.entries()) samples[at]?.push(await measure())
  }
  return samples
}

export function time(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`
}

export const size = (megabytes: number): string => `${megabytes.toFixed(megabytes < 10 ? 2 : 0)} MB`
