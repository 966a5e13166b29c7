import { availableParallelism } from 'node:os'
import { defineConfig, type TestUserConfig } from 'vitest/config'

const ALL = 'test/!(programs)/**/*.test.ts'
const INTEGRATION = 'test/**/*.int.test.ts'
const SLOW = 'test/**/*.slow.test.ts'

/** Only a guard against a hang: real processes on a loaded machine must never come near it. */
const HANG_MS = 120_000

const isolated: TestUserConfig = {
  // Much of an integration test is waiting, so it takes more workers than cores to keep a small machine busy.
  maxWorkers: Math.max(4, availableParallelism()),
  projects: [
    { extends: true, test: { name: 'unit', include: [ALL], exclude: [INTEGRATION, SLOW] } },
    { extends: true, test: { name: 'integration', include: [INTEGRATION] } },
  ],
  outputFile: 'test-results/vitest.xml',
}

const MODES: Record<string, TestUserConfig> = {
  // One process for all files, in random order, finds state that leaks between tests. vitest prints the seed.
  // The gate runs this pass as an ordinary user.
  shuffled: {
    include: ['test/{process,hosts,storage,codex,tasks,workspaces,panes,shared}/**/*.test.ts'],
    // These spend their time in git, in Codex or in xterm, and little in Tender.
    exclude: [
      SLOW,
      '**/{undo,kept-files,layouts,hazards,builds,copied-home,pane-holders}.int.test.ts',
      'test/panes/screen/**',
    ],
    // The user that runs this pass may not be able to write to the checkout.
    cache: false,
    isolate: false,
    maxWorkers: 1,
    sequence: { shuffle: true },
    reporters: ['default'],
  },
  slow: {
    include: [SLOW],
    maxWorkers: Math.max(3, availableParallelism()),
    outputFile: 'test-results/vitest-slow.xml',
  },
  // These need what `npm run test:installs` has installed.
  installs: { include: ['test/installs/*.check.ts'], outputFile: 'test-results/installs.xml' },
  // `npm run test:windows` runs these on Windows' Node, under Wine.
  windows: {
    include: [
      'test/windows/*.check.ts',
      'test/hosts/{contract,windows/windows-host}.int.test.ts',
      'test/process/owner-lock.int.test.ts',
    ],
    globalSetup: 'test/windows/desktop.ts',
    cache: false,
    maxWorkers: 3,
    outputFile: 'test-results/windows.xml',
  },
}

export default defineConfig(({ mode }) => ({
  test: {
    retry: 0,
    testTimeout: HANG_MS,
    hookTimeout: HANG_MS,
    restoreMocks: true,
    unstubEnvs: true,
    runner: './test/support/vitest-runner.ts',
    setupFiles: ['test/support/vitest-setup.ts'],
    reporters: ['default', 'junit'],
    ...(MODES[mode] ?? isolated),
  },
}))
