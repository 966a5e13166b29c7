// Learns from each build of Codex which databases it uses, by having it make an empty index, and keeps the answer.
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { complaintIn, tryCodex } from '../home/codex-cli.ts'
import { type BuildAnswer, type Layout, layoutSchema } from '../home/database-layout.ts'
import type { BuildAnswers, Home } from '../home/home.ts'
import { indexesIn } from '../index/databases.ts'
import { fingerprintOf } from '../home/executable.ts'
import { stampsOf } from '../index/file-stamp.ts'
import type { Run } from '../../process/run.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { probeDataFolder } from './data-folder-fault.ts'
import { startOnEmptyHome } from '../stand-by/empty-index.ts'
import { type Build, keepEmptyIndex, keyOfBuild } from '../stand-by/kept-empty-index.ts'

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

type BuildRecord = z.infer<typeof recordSchema>

/** What this run knows of the Codex at one path. */
interface Known {
  fingerprint: string
  record: BuildRecord | null
  /** The answer that holds, whatever the home shows, and until when. */
  settled: { answer: BuildAnswer; until: number } | null
}

export class Builds implements BuildAnswers {
  readonly #run: Run
  readonly #findCodex: (home: Home) => Promise<string>
  readonly #mayStartCodex: boolean
  readonly #known = new Map<string, Known>()
  readonly #underWay = new Map<string, Promise<void>>()
  readonly #searches = new WeakMap<Home['env'], { build: Promise<Build>; until: number }>()

  constructor(run: Run, findCodex: (home: Home) => Promise<string>, mayStartCodex: boolean) {
    this.#run = run
    this.#findCodex = findCodex
    this.#mayStartCodex = mayStartCodex
  }

  /** The Codex that would start on this home now. Rejects if there is none. */
  find(home: Home): Promise<Build> {
    const { host, env } = home
    const build = this.#findCodex(home).then(async (executable) => ({
      hostId: host.id,
      executable,
      fingerprint: await fingerprintOf(host, executable),
    }))
    this.#searches.set(env, {
      build,
      until: performance.now() + SEARCH_HOLDS_MS[host.id === 'local' ? 'local' : 'distro'],
    })
    return build
  }

  answerFor(home: Home): Promise<BuildAnswer> {
    return this.#answer(home, false)
  }

  /** Asks again if the home has another build's index. Behind a version manager's shim, a change of build shows no other way. */
  async confirm(home: Home): Promise<void> {
    await this.#answer(home, true)
  }

  async #answer(home: Home, afresh: boolean): Promise<BuildAnswer> {
    // A home that Codex has yet to create has no database of any name.
    if (!home.exists) return { kind: 'not-asked' }
    const last = this.#searches.get(home.env)
    const build = await (last && performance.now() < last.until ? last.build : this.find(home)).catch(() => null)
    if (!build) return { kind: 'not-asked' }
    const key = keyOfBuild(build)
    const known = await this.#knownOf(build)
    const { record, settled } = known
    if (settled && !afresh && performance.now() < settled.until) return settled.answer
    if (record) {
      // Another index that has been written to since may be this Codex's, if it has been replaced behind a shim.
      const others = await otherIndexesIn(home, record.layout)
      const holds = others === '' || (!afresh && others === record.otherIndexes[home.key])
      if (holds) return { kind: 'shown', layout: record.layout }
    }
    // No option keeps Codex from an index that an administrator has set, where it must never run on an empty home.
    if (!this.#mayStartCodex || home.pinnedBy) return { kind: 'not-asked' }
    // Another caller may have had its answer meanwhile.
    if (known.record === record && known.settled === settled) {
      const id = `${key} ${build.fingerprint}`
      const asking = this.#underWay.get(id) ?? this.#ask(home, build, known).finally(() => this.#underWay.delete(id))
      this.#underWay.set(id, asking)
      await asking
    }
    if (known.settled) return known.settled.answer
    return known.record ? { kind: 'shown', layout: known.record.layout } : { kind: 'not-asked' }
  }

  async #knownOf(build: Build): Promise<Known> {
    const { fingerprint } = build
    const key = keyOfBuild(build)
    const current = (): Known | undefined => [this.#known.get(key)].find((known) => known?.fingerprint === fingerprint)
    const stored = current() ? null : await readStored(this.#pathOf(build), RECORD)
    const record = stored?.kind === 'found' && stored.value.fingerprint === fingerprint ? stored.value : null
    const known = current() ?? { fingerprint, record, settled: null }
    this.#known.set(key, known)
    return known
  }

  /** Never rejects. */
  async #ask(home: Home, build: Build, known: Known): Promise<void> {
    const run = this.#run
    const settle = (answer: BuildAnswer): void => {
      known.settled = { answer, until: performance.now() + ASK_AGAIN_MS }
    }
    const slow = setTimeout(
      () => run.log(`Waiting for ${build.executable} to show which index it uses`),
      SLOW_ANSWER_MS,
    )
    const start = await startOnEmptyHome(run, home, build.executable).catch(() => null)
    clearTimeout(slow)
    if (!start?.layout) {
      const starts = (): Promise<boolean> => tryCodex(run.children, home, build.executable).then(Boolean, () => false)
      // A full data folder is not Codex's fault, and a Codex that does not start at all opens no index.
      const isBlameless = !start || (await probeDataFolder(run)) || (!start.result.timedOut && !(await starts()))
      if (isBlameless) return settle({ kind: 'not-asked' })
      return settle({ kind: 'failed', cause: `Codex did not show which index it uses. ${complaintIn(start.result)}` })
    }
    const { layout, index } = start
    const confirmed = isDeepStrictEqual(known.record?.layout, layout) ? known.record : null
    const otherIndexes = { ...confirmed?.otherIndexes, [home.key]: await otherIndexesIn(home, layout) }
    known.record = { fingerprint: build.fingerprint, layout, otherIndexes }
    known.settled = null
    // Two builds that share a home would otherwise cost a start at every look.
    if (confirmed) settle({ kind: 'shown', layout })
    await Promise.all([
      writeStored(this.#pathOf(build), RECORD, known.record),
      index instanceof Map && keepEmptyIndex(run, build, index),
    ]).catch((error: unknown) => run.log('Could not keep an empty index', error))
  }

  #pathOf(build: Build): string {
    return join(this.#run.dataFolder, 'builds', `${keyOfBuild(build)}.json`)
  }
}

/** Changes when an index that is not this build's is made or written to. Empty if the home has none. */
async function otherIndexesIn(home: Home, { index }: Layout): Promise<string> {
  const { host, sqliteHome } = home
  const others = (await indexesIn(home)).flatMap((name) => (name === index ? [] : host.path.join(sqliteHome, name)))
  return stampsOf(host, others, 'contents')
}
