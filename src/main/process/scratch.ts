import { mkdir, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import * as z from 'zod'
import { readAllStored, removeAbandonedDrafts, writeStored } from '../storage/stored-file.ts'
import { type Children, ShuttingDownError } from './children.ts'
import { type Identity, identitySchema, isSameIdentity, livenessOf, randomId } from './identity.ts'
import { outlivesOwner } from './ledger.ts'
import { surveyChild } from './survey.ts'

/** macOS allows 103 bytes and Linux 107, and libuv cuts a longer socket path silently. */
const SOCKET_PATH_BYTES = 103

/** The longest name that a socket in the folder may have. */
const SOCKET_NAME_BYTES = 16

const SCRATCH = { schema: z.object({ owner: identitySchema, folder: z.string() }) }

/** The private folders for a run's temporary files and sockets. Each is put on record, and then made, on first use. */
export class Scratch {
  readonly #records: string
  readonly #children: Children
  readonly #newId: () => string
  #folder: Promise<string> | null = null

  constructor(dataFolder: string, children: Children, newId = randomId) {
    this.#records = join(dataFolder, 'scratch')
    this.#children = children
    this.#newId = newId
  }

  /** In the system's temporary folder, with a path that is short enough for a socket. */
  folder(): Promise<string> {
    this.#folder ??= this.#make()
    return this.#folder
  }

  /** For files, beside the record. macOS and systemd delete those in the temporary folder after some days without use. */
  async files(): Promise<string> {
    const folder = join(this.#records, basename(await this.folder()))
    await mkdir(folder, { recursive: true, mode: 0o700 })
    return folder
  }

  /** Removes this run's folder, unless one of its children may still be using it. */
  async remove(): Promise<void> {
    await this.#folder?.catch(() => {})
    await this.#removeWhere(async (owner) => isSameIdentity(owner, this.#children.self))
  }

  /** Removes the folders of runs that have died, once their children are dead too. */
  async sweep(): Promise<void> {
    await removeAbandonedDrafts(this.#records)
    await this.#removeWhere(async (owner) => (await livenessOf(owner, this.#children.hosts.local)).kind === 'dead')
  }

  async #make(): Promise<string> {
    if (this.#children.closed) throw new ShuttingDownError()
    const id = this.#newId()
    const preferred = resolve(tmpdir(), folderName(id))
    const fitsSocket = Buffer.byteLength(preferred) + 1 + SOCKET_NAME_BYTES <= SOCKET_PATH_BYTES
    const folder = fitsSocket || process.platform === 'win32' ? preferred : join('/tmp', folderName(id))
    const record = join(this.#records, `${id}.json`)
    await writeStored(record, SCRATCH, { owner: this.#children.self, folder })
    try {
      await mkdir(folder, { mode: 0o700 })
    } catch (error) {
      // Whatever is there, Tender did not make it.
      await rm(record)
      throw error
    }
    return folder
  }

  async #removeWhere(isFinished: (owner: Identity) => Promise<boolean>): Promise<void> {
    for (const stored of await readAllStored(this.#records, SCRATCH)) {
      if (stored.kind !== 'found' || basename(stored.value.folder) !== folderName(stored.id)) continue
      const { owner, folder } = stored.value
      if (!(await isFinished(owner)) || (await this.#mayBeInUse(owner))) continue
      for (const path of [folder, join(this.#records, basename(folder)), join(this.#records, `${stored.id}.json`)])
        await rm(path, { recursive: true, force: true })
    }
  }

  async #mayBeInUse(owner: Identity): Promise<boolean> {
    const { records, unreadable } = await this.#children.ledger.read()
    // This run knows its own children. Any unreadable record may be a child of another run.
    const isSelf = isSameIdentity(owner, this.#children.self)
    if (unreadable.some(({ id }) => !isSelf || this.#children.has(id))) return true
    // The claimant and the guardian outlive their owner by design, and use nothing in the folder.
    const users = records.filter((record) => isSameIdentity(record.owner, owner) && !outlivesOwner(record))
    const surveys = await Promise.allSettled(
      users.map(async (record) => surveyChild(record, this.#children.hosts.get(record.hostId))),
    )
    return surveys.some(
      (survey) => survey.status === 'rejected' || survey.value.owned.length + survey.value.unproven.length > 0,
    )
  }
}

function folderName(id: string): string {
  return `tender-${id}`
}
