// A lock is a folder of numbered generations, and the highest names the owner. A generation is claimed by hard link,
// which fails if it exists, and the highest is never deleted, so a number cannot be won twice while it counts.
import { link, mkdir, open, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { codeOf } from '../../shared/errors.ts'
import type { Liveness } from '../../shared/processes.ts'
import type { Host } from '../hosts/host.ts'
import { namesIn } from '../storage/folders.ts'
import { readStored, serialize } from '../storage/stored-file.ts'
import { type Identity, identitySchema, isSameIdentity, livenessOf, randomId } from './identity.ts'

/** A null owner is the tombstone that a release leaves. */
const GENERATION = { schema: z.object({ owner: identitySchema.nullable() }), frozen: true }

/** Others wait for a release that has failed, so it is tried again often. */
const RELEASE_RETRY_MS = 250

/** The generations, by path, that this process has released and has not yet been able to write a tombstone for. */
const unreleased = new Set<string>()

export interface Holder {
  generation: number
  /** Null when the generation cannot be read. */
  owner: Identity | null
  liveness: Liveness
}

export type Acquisition = { kind: 'won' } | { kind: 'held'; holder: Holder }

export class OwnerLock {
  readonly #folder: string
  readonly #host: Host
  readonly #self: Identity
  #won: number | null = null

  constructor(folder: string, host: Host, self: Identity) {
    this.#folder = folder
    this.#host = host
    this.#self = self
  }

  /** Null when the lock is free. Writes nothing. */
  async holder(): Promise<Holder | null> {
    return (await this.#newestGeneration()).holder
  }

  /** Takes a lock that is free or whose owner is proven dead. Never waits, and is not re-entrant. */
  async acquire(): Promise<Acquisition> {
    for (;;) {
      const { generation, holder } = await this.#newestGeneration()
      if (unreleased.has(this.#pathOf(generation))) await this.#writeTombstone(generation)
      else if (holder && holder.liveness.kind !== 'dead') return { kind: 'held', holder }
      else if (await this.#claim(generation + 1, this.#self)) {
        this.#won = generation + 1
        return { kind: 'won' }
      }
    }
  }

  /** Does nothing unless this process holds the lock. A release that fails, as on a full disk, is repeated until it works. */
  async release(): Promise<void> {
    const won = this.#won
    this.#won = null
    if (won !== null) return this.#releaseUntilDone(won)
    const { generation, holder } = await this.#newestGeneration()
    const isOurs = holder && isSameIdentity(holder.owner, this.#self) && !unreleased.has(this.#pathOf(generation))
    if (isOurs) await this.#releaseUntilDone(generation)
  }

  /** Frees a lock whose owner cannot be probed. Only the user can know that this is safe. */
  async releaseUnknown(): Promise<void> {
    const { generation, holder } = await this.#newestGeneration()
    if (holder?.liveness.kind === 'unknown') await this.#claim(generation + 1, null)
  }

  async #releaseUntilDone(generation: number): Promise<void> {
    unreleased.add(this.#pathOf(generation))
    try {
      await this.#writeTombstone(generation)
    } catch {
      // The timer need not keep the process alive, since a dead owner's lock is free.
      setTimeout(() => void this.#releaseUntilDone(generation), RELEASE_RETRY_MS).unref()
    }
  }

  /** Frees the lock of this one generation, so that a late attempt cannot free a lock that has been won since. */
  async #writeTombstone(generation: number): Promise<void> {
    if (highest(await namesIn(this.#folder)) === generation) await this.#claim(generation + 1, null)
    unreleased.delete(this.#pathOf(generation))
  }

  #pathOf(generation: number): string {
    return join(this.#folder, String(generation))
  }

  async #newestGeneration(): Promise<{ generation: number; holder: Holder | null }> {
    for (;;) {
      const generation = highest(await namesIn(this.#folder))
      if (generation === 0) return { generation, holder: null }
      const stored = await readStored(this.#pathOf(generation), GENERATION)
      if (stored.kind === 'found') {
        const { owner } = stored.value
        return { generation, holder: owner && { generation, owner, liveness: await livenessOf(owner, this.#host) } }
      }
      if (stored.kind === 'missing' && highest(await namesIn(this.#folder)) !== generation) continue
      const cause = stored.kind === 'missing' ? `generation ${generation} of ${this.#folder} is no file` : stored.cause
      return { generation, holder: { generation, owner: null, liveness: { kind: 'unknown', cause } } }
    }
  }

  async #claim(generation: number, owner: Identity | null): Promise<boolean> {
    const path = this.#pathOf(generation)
    if (!(await this.#publish(path, `${generation}.${randomId()}`, serialize(GENERATION, { owner })))) return false

    // A slow contender can link a number that was used and cleared long ago, so the link alone proves nothing.
    const names = await namesIn(this.#folder)
    const won = highest(names) === generation
    const outdated = won ? names.filter((name) => Number.parseInt(name) < generation) : [String(generation)]
    // Only tidying: a failure here must not hide a lock that has been won.
    await Promise.allSettled(outdated.map((name) => rm(join(this.#folder, name), { force: true })))
    return won
  }

  /** Makes `path` appear whole, unless it exists. */
  async #publish(path: string, draftName: string, text: string): Promise<boolean> {
    const draft = join(this.#folder, draftName)
    await mkdir(this.#folder, { recursive: true, mode: 0o700 })
    const file = await open(draft, 'wx', 0o600)
    try {
      await file.writeFile(text)
      await file.sync()
      await link(draft, path)
      return true
    } catch (error) {
      // ENOENT: the winner of a later generation has cleared the draft away.
      if (codeOf(error) === 'EEXIST' || codeOf(error) === 'ENOENT') return false
      throw error
    } finally {
      await file.close()
      await rm(draft, { force: true })
    }
  }
}

function highest(names: string[]): number {
  return Math.max(0, ...names.filter((name) => /^\d+$/.test(name)).map(Number))
}
