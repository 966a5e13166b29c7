import { defineConfig } from '@playwright/test'
import fast from './playwright.config.ts'

export default defineConfig({
  ...fast,
  grep: /@slow/,
  grepInvert: undefined,
  outputDir: 'test-results/e2e-slow',
  reporter: [['list'], ['junit', { outputFile: 'test-results/e2e-slow.xml' }]],
})
