import { test as base } from '@playwright/test'
import { runsOnVirtualDisplays, startVirtualDisplay } from '../../scripts/gate/virtual-display.ts'
import { cleanUp } from '../../test/support/clean-up.ts'
import type { Codex } from '../../test/support/codex-versions.ts'

export { expect } from '@playwright/test'

/** Puts a test in `npm run test:slow`, and takes it out of `npm test`. */
export const SLOW = { tag: '@slow' }

/** For a test that runs on both versions of Codex, of which the current one is enough for `npm test`. */
export function tierOf(codex: Codex): Partial<typeof SLOW> {
  return codex.name === 'old' ? SLOW : {}
}

/** Playwright's `test`, with a display for each worker, and the fixtures' deferred steps run after each test. */
export const test = base.extend<{ cleanedUp: void }, { display: void }>({
  display: [
    async ({}, run) => {
      const display = runsOnVirtualDisplays ? await startVirtualDisplay() : undefined
      if (display) process.env.DISPLAY = display.name
      await run()
      await display?.stop()
    },
    { auto: true, scope: 'worker' },
  ],
  cleanedUp: [
    async ({}, run) => {
      await run()
      await cleanUp()
    },
    { auto: true },
  ],
})
