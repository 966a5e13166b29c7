import { defineConfig, type TestUserConfig } from 'vitest/config'

const INTEGRATION = 'test/**/*.int.test.ts'

/** Only a guard against a hang: real processes on a loaded machine must never come near it. */
const HANG_MS = 90_000

const isolated: TestUserConfig = { reporters: ['default', 'junit'], outputFile: 'test-results/vitest.xml' }

/** One process for all files, in random order, finds state that leaks between tests. vitest prints the seed. */
const shuffled: TestUserConfig = { isolate: false, maxWorkers: 1, sequence: { shuffle: true } }

export default defineConfig(({ mode }) => ({
  test: {
    retry: 0,
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    // Much of an integration test is waiting, so a small machine keeps all its cores.
    maxWorkers: '100%',
    restoreMocks: true,
    unstubEnvs: true,
    setupFiles: ['test/support/vitest-setup.ts'],
    projects: [
      { extends: true, test: { name: 'unit', include: ['test/**/*.test.ts'], exclude: [INTEGRATION] } },
      { extends: true, test: { name: 'integration', include: [INTEGRATION] } },
    ],
    ...(mode === 'shuffled' ? shuffled : isolated),
  },
}))
