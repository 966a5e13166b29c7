import { defineConfig } from 'vitest/config'

const INTEGRATION = 'test/**/*.int.test.ts'

/** Only a guard against a hang: real processes on a loaded machine must never come near it. */
const HANG_MS = 90_000

export default defineConfig({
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
  },
})
