import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Home } from '../../src/main/codex/home/home.ts'
import { indexReaders } from '../../src/main/codex/index/index-readers.ts'
import { newRecovery } from '../../src/main/codex/new-recovery.ts'
import type { Recovery } from '../../src/main/codex/recovery/recovery.ts'
import { TIMING, type Timing } from '../../src/main/codex/recovery/supervisor-machine.ts'
import { openRun, type RunOptions } from '../../src/main/process/run.ts'
import { defer } from './clean-up.ts'
import { type Codex, currentCodex } from './codex-versions.ts'
import type { Env } from './hermetic-env.ts'
import { writeProgram } from './programs.ts'
import { tempFolder } from './temp-folder.ts'

export const WORKER_FILES = {
  // The built one, since each new thread would otherwise load a TypeScript compiler of its own.
  indexWorker: fileURLToPath(new URL('../../out/main/index-worker.cjs', import.meta.url)),
  sqliteBinding: null,
}

export interface RecoveryFixtureOptions extends Partial<RunOptions> {
  executable?: string
  timing?: Partial<Timing>
}

/** A run with its supervisors, in this process, on a data folder of its own. It is shut down at clean-up. */
export async function openTestRecovery(options: RecoveryFixtureOptions = {}): Promise<Recovery> {
  const { executable = currentCodex.executable, timing, dataFolder = tempFolder('d'), ...rest } = options
  const run = await openRun({ dataFolder, log: console.error, ...rest })
  const recovery = newRecovery({
    run,
    readers: indexReaders(WORKER_FILES),
    codexSearch: () => ({ setting: executable, beside: null }),
    timing: { ...TIMING, retryMs: 10, watchMs: 50, followMs: 50, ...timing },
  })
  defer(async () => {
    run.children.close()
    recovery.halt()
    await run.children.stopAll()
    await recovery.release()
    await run.scratch.remove()
  })
  return recovery
}

/** The home that a fixture's environment implies. */
export function locateIn(recovery: Recovery, { env }: { env: Env }): Promise<Home> {
  return recovery.locate({ host: recovery.run.hosts.local, env, path: null })
}

export interface WatchedCodex {
  executable: string
  /** The arguments of each start so far. */
  starts(): string[]
  /** Those that open the home's own index, which leaves out Tender's questions and the making of a stand-by. */
  startsOnIndex(): string[]
}

/**
 * Real Codex behind a program that notes each start, and first runs the source text `prelude`. The start that makes an
 * empty index, which every new build gets, is left out of both unless `onEmptyHome` is set.
 */
export function watchedCodex(codex: Codex = currentCodex, prelude = '', { onEmptyHome = false } = {}): WatchedCodex {
  const folder = tempFolder()
  const log = join(folder, 'starts')
  const source = `if (${!onEmptyHome} && args.includes('skills.bundled.enabled=false'))
      return become(${JSON.stringify(codex.binary)}, ...args)
    fs.appendFileSync(${JSON.stringify(log)}, args.join(' ') + '\\n')
    ${prelude}
    become(${JSON.stringify(codex.binary)}, ...args)`
  const executable = writeProgram(folder, 'codex', source)
  const starts = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : [])
  const isOnIndex = (args: string) => !/^(--version|login status|features list|doctor)|[\\/]stand-bys[\\/]/.test(args)
  return { executable, starts, startsOnIndex: () => starts().filter(isOnIndex) }
}
