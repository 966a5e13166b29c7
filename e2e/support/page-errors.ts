import type { BrowserContext, ConsoleMessage } from '@playwright/test'
import { defer } from '../../test/support/clean-up.ts'

/** For each context, the errors that its test causes on purpose. */
const expected = new WeakMap<BrowserContext, RegExp[]>()

/** Fails the test, at clean-up, if a page of the context has thrown or logged an error, a later window's included. */
export async function failOnPageErrors(context: BrowserContext): Promise<void> {
  const errors = new Set<string>()
  const thrown = (error: Error) => errors.add(error.stack || error.message)
  const logged = (message: ConsoleMessage) => {
    if (message.type() === 'error') errors.add(`${message.text()} (${message.location().url})`)
  }
  context.on('weberror', (event) => thrown(event.error()))
  context.on('console', logged)
  defer(() => {
    const unexpected = [...errors].filter((error) => !expected.get(context)?.some((pattern) => pattern.test(error)))
    if (unexpected.length > 0) throw new Error(`The page had errors:\n${unexpected.join('\n')}`)
  })
  // A window can be up before anyone listens.
  for (const page of context.pages()) {
    for (const error of await page.pageErrors()) thrown(error)
    for (const message of await page.consoleMessages()) logged(message)
  }
}

/** Lets pass an error that the test causes on purpose. */
export function expectPageError(context: BrowserContext, pattern: RegExp): void {
  expected.set(context, [...(expected.get(context) ?? []), pattern])
}
