import { launchApp } from '../e2e/support/app.ts'
import type { Env } from '../test/support/hermetic-env.ts'

const WATCH_NEXT_KEY = `void (window.answered = new Promise((resolve) => {
  let start
  addEventListener('beforeinput', (event) => (start = event.timeStamp), { once: true })
  new MutationObserver((_, observer) => {
    observer.disconnect()
    requestAnimationFrame(() => resolve(performance.now() - start))
  }).observe(document.querySelector('[data-testid=history-results]'), { attributeFilter: ['data-query'] })
}))`

/** Types each query into the History view, and gives the milliseconds from each key to the frame that has its results. */
export async function keysToResults(env: Env, folder: string, queries: string[]): Promise<number[]> {
  const { page } = await launchApp(env, folder)
  await page.evaluate(`tender.call('history.refresh')`)
  await page.getByTestId('show-history').click()
  const samples: number[] = []
  for (const query of queries) {
    await page.getByTestId('history-search').fill('')
    await page.locator('[data-testid=history-results][data-query=""]').waitFor()
    for (const key of query) {
      await page.evaluate(WATCH_NEXT_KEY)
      await page.keyboard.type(key)
      samples.push(await page.evaluate<number>('window.answered'))
    }
  }
  return samples
}
