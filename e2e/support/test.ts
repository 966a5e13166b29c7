import { test as base } from '@playwright/test'
import { cleanUp } from '../../test/support/clean-up.ts'

export { expect } from '@playwright/test'

/** Playwright's `test`, with the fixtures' deferred steps run after each one. */
export const test = base.extend<{ cleanedUp: void }>({
  cleanedUp: [
    async ({}, run) => {
      await run()
      await cleanUp()
    },
    { auto: true },
  ],
})
