import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  outputDir: 'test-results/e2e',
  globalSetup: './scripts/gate/playwright-display.ts',
  // Windows on one display take the keyboard from each other.
  workers: 1,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  // Only guards against a hang: a loaded machine must never come near them.
  timeout: 120_000,
  expect: { timeout: 45_000 },
  reporter: [['list'], ['junit', { outputFile: 'test-results/e2e.xml' }]],
})
