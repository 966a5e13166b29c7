import { EventEmitter } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Exit } from '../../shared/processes.ts'
import { CHILD_ID_VARIABLE, type Command, type HeldCommand, type Host } from '../hosts/host.ts'
import type { Hosts } from '../hosts/hosts.ts'
import { Child } from './child.ts'
import { type Identity, livenessOf, randomId } from './identity.ts'
import { type ChildRecord, type Ledger, outlivesOwner, type Role } from './ledger.ts'
import { nextSharedTick, processTableOf } from './process-table.ts'
import type { StopContext, StopTimes } from './stop-and-join.ts'

/** An adopted child is not ours to wait for, so its identity is polled. */
const ADOPTED_POLL_MS = 250

/** At most this long after a query's exit, whatever it has left running is stopped. */
const QUERY_CLEANUP_MS = 1250

export interface ChildSpec extends Pick<ChildRecord, 'subject' | 'label'> {
  role: Role
  host: Host
  command: Command
  workspace?: string | null
  standBy?: string | null
  /**
   * For a short job that changes nothing. Its caller goes on at its exit, and its session is checked a moment later,
   * in one listing with those of the other queries.
   */
  isQuery?: boolean
  /** Runs once the child is on record and before it can run. Rejecting cancels the start. */
  admit?: () => Promise<void>
  /** With this, a record that cannot be written does not cancel the start. Only this run then knows of the child. */
  onUnrecorded?: (error: unknown) => void
}

/** A spawned wrapper that has not run its command yet. */
export interface Held {
  pid: number
  exited: Promise<Exit>
  release(): void
  /** Closes the pipe on which the wrapper waits, which makes it exit. */
  abandon(): void
}

/** How a child is attached: to pipes, to a pty, or to Tender's own terminal. */
export interface Spawner<T extends Held> {
  /** The descriptor on which the child waits to be released. */
  releaseFd: number
  sharesSession?: boolean
  /** The child has neither a pty nor Tender's terminal. */
  isInBackground?: boolean
  spawn(command: HeldCommand): T | Promise<T>
}

type Started<T> = { child: Child; process: T }

export class ShuttingDownError extends Error {
  constructor() {
    super('Tender is shutting down.')
  }
}

/** The one way to start a child: spawn it held, put it on record, release it. Emits `change` as children come and go. */
export class Children extends EventEmitter<{ change: [] }> {
  readonly hosts: Hosts
  readonly ledger: Ledger
  readonly self: Identity
  readonly times: StopTimes
  readonly #living = new Map<string, Child>()
  readonly #starting = new Map<string, Promise<unknown>>()
  #closed = false

  constructor({ hosts, ledger, self, times }: Pick<Children, 'hosts' | 'ledger' | 'self' | 'times'>) {
    super()
    this.hosts = hosts
    this.ledger = ledger
    this.self = self
    this.times = times
  }

  get living(): Child[] {
    return [...this.#living.values()]
  }

  get(id: string): Child | undefined {
    return this.#living.get(id)
  }

  get closed(): boolean {
    return this.#closed
  }

  /** Whether this process is starting or running the child, rather than keeping a record of its leftovers. */
  has(id: string): boolean {
    return this.#living.has(id) || this.#starting.has(id)
  }

  start<T extends Held>(spec: ChildSpec, spawner: Spawner<T>): Promise<Started<T>> {
    const id = randomId()
    return this.#whileStarting(id, () => this.#start(id, spec, spawner))
  }

  /** Takes over a child whose owner is gone. The caller holds the lock that makes it the only adopter. */
  adopt(orphan: ChildRecord): Promise<Child> {
    return this.#whileStarting(orphan.id, async () => {
      const record = { ...orphan, owner: this.self }
      await this.ledger.write(record)
      return this.#register(record, untilDead(record.leader, this.hosts.get(record.hostId)))
    })
  }

  /** From now on nothing starts, including a start that is under way. */
  close(): void {
    this.#closed = true
  }

  /** Stops and joins the children that `select` picks, and gives the cause for each that survives. */
  async stopAll(select: (record: ChildRecord) => boolean = () => true): Promise<string[]> {
    await Promise.allSettled(this.#starting.values())
    const outcomes = await Promise.all(this.living.filter(({ record }) => select(record)).map((child) => child.stop()))
    return outcomes.flatMap((outcome) => (outcome.kind === 'outlasted' ? [outcome.cause] : []))
  }

  stopContext(record: ChildRecord): StopContext {
    return { host: this.hosts.get(record.hostId), ledger: this.ledger, times: this.times }
  }

  async #whileStarting<T>(id: string, begin: () => Promise<T>): Promise<T> {
    if (this.#closed) throw new ShuttingDownError()
    const starting = begin()
    this.#starting.set(id, starting)
    try {
      return await starting
    } finally {
      this.#starting.delete(id)
    }
  }

  async #start<T extends Held>(id: string, spec: ChildSpec, spawner: Spawner<T>): Promise<Started<T>> {
    const { host, command } = spec
    const env = { ...command.env, [CHILD_ID_VARIABLE]: id }
    const wrapped = host.hold({ ...command, env }, spawner.releaseFd)
    const held = await spawner.spawn(spawner.isInBackground ? host.inBackground(wrapped) : wrapped)
    let child: Child | undefined
    try {
      const record = await this.#newRecord(id, spec, held.pid, spawner.sharesSession ?? false)
      if (spec.role === 'guardian') host.jobs?.shareWith(record.leader)
      // A job around a child in Tender's terminal would be inside libuv's, which ends even what has detached.
      else if (!spawner.sharesSession) host.jobs?.enclose(record, outlivesOwner(record))
      await this.ledger.write(record).catch(spec.onUnrecorded)
      child = this.#register(record, held.exited, spec.isQuery)
      await spec.admit?.()
      if (this.#closed) throw new ShuttingDownError()
    } catch (error) {
      held.abandon()
      await (child?.stop() ?? held.exited)
      throw error
    }
    held.release()
    return { child, process: held }
  }

  async #newRecord(id: string, spec: ChildSpec, pid: number, sharesSession: boolean): Promise<ChildRecord> {
    const { host, role, subject, label, workspace = null, standBy = null } = spec
    const [machine, probe] = await Promise.all([host.machine(), host.leaderOf(pid, id)])
    if (probe.kind === 'unknown') throw new Error(`Cannot identify the process of ${label}: ${probe.cause}`)
    // A leader that has already ended gets a start that matches nothing, and its record is removed like any other.
    const leader = probe.kind === 'running' ? { pid: probe.pid, start: probe.start } : { pid, start: '' }
    const shared =
      sharesSession && host === this.hosts.local
        ? (await processTableOf(host).processes()).find((entry) => entry.pid === this.self.pid)
        : undefined
    return {
      id,
      role,
      subject,
      label,
      workspace,
      standBy,
      owner: this.self,
      hostId: host.id,
      leader: { ...machine, ...leader },
      session: shared?.session ?? leader.pid,
      members: [],
    }
  }

  #register(record: ChildRecord, exited: Promise<Exit>, isQuery = false): Child {
    const untrack = (): void => {
      this.#living.delete(record.id)
      this.emit('change')
    }
    const beforeStop = isQuery ? () => nextSharedTick(QUERY_CLEANUP_MS) : undefined
    const child = new Child(record, exited, this.stopContext(record), untrack, beforeStop)
    this.#living.set(record.id, child)
    this.emit('change')
    return child
  }
}

async function untilDead(leader: Identity, host: Host): Promise<Exit> {
  while ((await livenessOf(leader, host)).kind !== 'dead') await sleep(ADOPTED_POLL_MS)
  return { code: null, signal: null }
}
