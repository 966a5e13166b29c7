// Learns from each build of Codex which databases it uses, by having it make an empty index, and keeps the answer.
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import type { Run } from '../../process/run.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { complaintIn, tryCodex } from '../home/codex-cli.ts'
import { type BuildAnswer, type Layout, layoutSchema } from '../home/database-layout.ts'
import { type Build, buildOf } from '../home/executable.ts'
import type { Builds, Home } from '../home/home.ts'
import { indexesIn } from '../index/databases.ts'
import { stampsOf } from '../index/file-stamp.ts'
import { probeDataFolder } from '../recovery/data-folder-fault.ts'
import { startOnEmptyHome } from './empty-index.ts'
import { keepEmptyIndex, keyOfBuild } from './kept-empty-index.ts'

/** A Codex that has failed, or has only confirmed its last answer, is not asked again for this long. */
const ASK_AGAIN_MS = 180_000

/** The steps of one start share one search for Codex. In a distro they are slower, and a search starts wsl.exe twice. */
const SEARCH_HOLDS_MS = { local: 50, distro: 2000 }

/** An answer takes a fraction of a second. A longer wait is named. */
const SLOW_ANSWER_MS = 10_000

const recordSchema = z.object({
  fingerprint: z.string(),
  layout: layoutSchema,
  /** By the key of a home, the stamps that other builds' indexes had there when Codex gave this answer. */
  otherIndexes: z.record(z.string(), z.string()),
})

const RECORD = { schema: recordSchema }

/** What this run knows of the Codex at one path. */
interface BuildState {
  fingerprint: string
  record: z.infer<typeof recordSchema> | null
  /** The answer that holds, whatever the home shows, and until when. */
  cached: { answer: BuildAnswer; until: number } | null
  /** The start on an empty home that is under way. */
  asking: Promise<void> | null
}

export function knownBuilds(run: Run, findCodex: (home: Home) => Promise<string>, mayStartCodex: boolean): Builds {
  const states = new Map<string, BuildState>()
  const searches = new WeakMap<Home['env'], { build: Promise<Build>; until: number }>()

  function find(home: Home): Promise<Build> {
    const build = findCodex(home).then((executable) => buildOf(home.host, executable))
    const until = performance.now() + SEARCH_HOLDS_MS[home.host.id === 'local' ? 'local' : 'distro']
    searches.set(home.env, { build, until })
    return build
  }

  async function answer(home: Home, afresh: boolean): Promise<BuildAnswer> {
    // A home that Codex has yet to create has no database of any name.
    if (!home.exists) return { kind: 'not-asked' }
    const last = searches.get(home.env)
    const build = await (last && performance.now() < last.until ? last.build : find(home)).catch(() => null)
    if (!build) return { kind: 'not-asked' }
    const state = await stateOf(build)
    const { record, cached } = state
    if (cached && !afresh && performance.now() < cached.until) return cached.answer
    if (record) {
      // Another index that has been written to since may be this Codex's, if it has been replaced behind a shim.
      const others = await otherIndexesIn(home, record.layout)
      const holds = others === '' || (!afresh && others === record.otherIndexes[home.key])
      if (holds) return { kind: 'shown', layout: record.layout }
    }
    // No option keeps Codex from an index that an administrator has set, where it must never run on an empty home.
    if (!mayStartCodex || home.pinnedBy) return { kind: 'not-asked' }
    // Another caller may have had its answer meanwhile.
    if (state.record === record && state.cached === cached)
      await (state.asking ??= ask(run, home, build, state).finally(() => (state.asking = null)))
    if (state.cached) return state.cached.answer
    return state.record ? { kind: 'shown', layout: state.record.layout } : { kind: 'not-asked' }
  }

  async function stateOf(build: Build): Promise<BuildState> {
    const { fingerprint } = build
    const key = keyOfBuild(build)
    const current = (): BuildState | undefined => [states.get(key)].find((state) => state?.fingerprint === fingerprint)
    const stored = current() ? null : await readStored(pathOf(run, build), RECORD)
    const record = stored?.kind === 'found' && stored.value.fingerprint === fingerprint ? stored.value : null
    const state = current() ?? { fingerprint, record, cached: null, asking: null }
    states.set(key, state)
    return state
  }

  return { find, answerFor: (home) => answer(home, false), confirm: (home) => answer(home, true) }
}

/** Starts Codex on an empty home, and notes in `state` what that showed. Never rejects. */
async function ask(run: Run, home: Home, build: Build, state: BuildState): Promise<void> {
  const cache = (answer: BuildAnswer): void => {
    state.cached = { answer, until: performance.now() + ASK_AGAIN_MS }
  }
  const slow = setTimeout(() => run.log(`Waiting for ${build.executable} to show which index it uses`), SLOW_ANSWER_MS)
  const start = await startOnEmptyHome(run, home, build.executable).catch(() => null)
  clearTimeout(slow)
  if (!start?.layout) {
    const starts = (): Promise<boolean> => tryCodex(run.children, home, build.executable).then(Boolean, () => false)
    // A full data folder is not Codex's fault, and a Codex that does not start at all opens no index.
    const hasOtherCause = !start || (await probeDataFolder(run)) || (!start.result.timedOut && !(await starts()))
    if (hasOtherCause) return cache({ kind: 'not-asked' })
    return cache({ kind: 'failed', cause: `Codex did not show which index it uses. ${complaintIn(start.result)}` })
  }
  const { layout, index } = start
  const confirmed = isDeepStrictEqual(state.record?.layout, layout) ? state.record : null
  const otherIndexes = { ...confirmed?.otherIndexes, [home.key]: await otherIndexesIn(home, layout) }
  state.record = { fingerprint: build.fingerprint, layout, otherIndexes }
  state.cached = null
  // Two builds that share a home would otherwise cost a start at every read.
  if (confirmed) cache({ kind: 'shown', layout })
  await Promise.all([
    writeStored(pathOf(run, build), RECORD, state.record),
    index instanceof Map && keepEmptyIndex(run, build, index),
  ]).catch((error: unknown) => run.log('Could not keep an empty index', error))
}

function pathOf({ dataFolder }: Run, build: Build): string {
  return join(dataFolder, 'builds', `${keyOfBuild(build)}.json`)
}

/** Changes when an index that is not this build's is made or written to. Empty if the home has none. */
async function otherIndexesIn(home: Home, { index }: Layout): Promise<string> {
  const { host, sqliteHome } = home
  const others = (await indexesIn(home)).flatMap((name) => (name === index ? [] : host.path.join(sqliteHome, name)))
  return stampsOf(host, others, 'contents')
}
