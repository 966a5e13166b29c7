import { launchApp } from '../e2e/support/app.ts'
import type { Env } from '../test/support/hermetic-env.ts'

/** Has the page search for each start of each query, as typing does, and gives the milliseconds that each took. */
export async function keysToResults(env: Env, folder: string, queries: string[]): Promise<number[]> {
  const { page } = await launchApp(env, folder)
  const call = (name: string, input?: object) =>
    page.evaluate<number>(
      `(async (start) => (await tender.call('${name}', ${JSON.stringify(input)}), performance.now() - start))(performance.now())`,
    )
  await call('history.refresh')
  await call('history.search', { query: '', limit: 50 })
  const samples: number[] = []
  for (const query of queries)
    for (let length = 1; length <= query.length; length++)
      samples.push(await call('history.search', { query: query.slice(0, length), limit: 50 }))
  return samples
}
