// `npm run test:slow`: every check that is too slow for `npm test`. Its lanes run side by side. A check's output is
// printed when it has passed, or last of all if it has failed, so that the end of a log always says why.
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { ensurePrograms } from './install-packages.js'
import { runScript, runStep } from './lifetime.js'
import { ensurePackage, koffiBinaryFor } from './windows-packages.ts'

type Check = [name: string, file: string, ...args: string[]]

const node = process.execPath
const GATED = [node, 'scripts/gate/main.ts'] as const
const IN_MEMORY = [...GATED, '--in-memory'] as const

/** Three workers and one more fill two cores. With more, real agents come near the limits that guard against a hang. */
const LANES: Check[][] = [
  [
    ['vitest-slow', ...IN_MEMORY, 'node_modules/vitest/vitest.mjs', 'run', '--mode=slow'],
    ['e2e-slow', ...IN_MEMORY, 'node_modules/@playwright/test/cli.js', 'test', '--config=playwright.slow.config.ts'],
  ],
  [
    ['installs', node, 'scripts/test-installs.ts'],
    ['shuffled', ...GATED, '--not-root', 'node_modules/vitest/vitest.mjs', 'run', '--mode=shuffled'],
    // These ten rounds use every signal, at a supervisor and on a stand-by, and many of their strikes come early enough
    // to land on any machine.
    ['chaos', ...GATED, 'chaos/main.ts', '--rounds', '10', '--seed', '1024'],
    ['formal', 'formal/check.sh'],
  ],
]

/** Runs a lane's checks in turn, and gives the output of those that failed. */
async function runLane(checks: Check[]): Promise<string[]> {
  const failed: string[] = []
  for (const [name, file, ...args] of checks) {
    const [path, began] = [`test-results/${name}.log`, performance.now()]
    const log = openSync(path, 'w')
    const status = await runStep(file, args, { stdio: ['ignore', log, log] }).finally(() => closeSync(log))
    const output = `\n== ${name} (${Math.round((performance.now() - began) / 1000)} s)\n${readFileSync(path, 'utf8')}`
    if (status === 0) console.log(output)
    else failed.push(`${output}\nFailed: ${name}`)
  }
  return failed
}

await runScript(async () => {
  // Two lanes must not run the package manager at once.
  await ensurePrograms({ spin: 'spin', gcc: 'gcc', 'g++': 'g++', '7za': 'p7zip-full', makensis: 'nsis', zsh: 'zsh' })
  // The tests of packaging cannot reach the registry.
  for (const arch of ['x64', 'arm64']) await ensurePackage(koffiBinaryFor(arch))
  await runStep(GATED[0], [GATED[1], '--eval', ''])
  mkdirSync('test-results', { recursive: true })
  console.log(
    `Running ${LANES.flat()
      .map(([name]) => name)
      .join(', ')}. Each writes to test-results/NAME.log.`,
  )
  const lanes = await Promise.allSettled(LANES.map(runLane))
  const failed = lanes.flatMap((lane) => (lane.status === 'fulfilled' ? lane.value : [String(lane.reason)]))
  for (const output of failed) console.log(output)
  return failed.length > 0 ? 1 : 0
})
