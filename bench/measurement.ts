/** One row of the report. `reference` is what Tender was measured beside, in the same run. */
export interface Measurement {
  name: string
  figure: string
  reference: string
  target: string
  met: boolean
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN
}

export function median(values: number[]): number {
  return percentile(values, 0.5)
}

/** Milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** The median of each, taken in turns so that a busy moment hits all alike. */
export async function medians(rounds: number, ...measures: (() => Promise<number>)[]): Promise<number[]> {
  const samples = measures.map((): number[] => [])
  for (let round = 0; round < rounds; round++) {
    for (const [at, measure] of measures.entries()) samples[at]?.push(await measure())
  }
  return samples.map(median)
}

export function time(ms: number): string {
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(2)} s`
}
