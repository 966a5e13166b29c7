import { defineConfig } from '@playwright/test'
import { runsOnVirtualDisplays } from './scripts/gate/virtual-display.ts'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  grepInvert: /@slow/,
  outputDir: 'test-results/e2e',
  // Windows on one display take the keyboard from each other. Much of a test is waiting, so three fill two cores.
  workers: runsOnVirtualDisplays ? 3 : 1,
  fullyParallel: true,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  // Only guards against a hang: a loaded machine must never come near them.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  reporter: [['list'], ['junit', { outputFile: 'test-results/e2e.xml' }]],
})
