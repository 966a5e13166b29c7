import { randomBytes } from 'node:crypto'
import * as z from 'zod'
import { messageOf } from '../../shared/errors.ts'
import type { Liveness } from '../../shared/processes.ts'
import type { Host, Machine, ProcessRef } from '../hosts/host.ts'

/** Identifies one process, across hosts, reboots and reused PIDs. */
export type Identity = Machine & ProcessRef

export const processRefSchema = z.object({ pid: z.int().positive(), start: z.string() })

export const identitySchema = processRefSchema.extend({
  host: z.string(),
  hostname: z.string(),
  boot: z.string(),
  pidNamespace: z.string(),
})

/** 128 random bits. */
export function randomId(): string {
  return randomBytes(16).toString('hex')
}

export async function identify(host: Host, pid: number): Promise<Identity> {
  const [machine, probe] = await Promise.all([host.machine(), host.probe(pid)])
  if (probe.kind === 'running') return { ...machine, pid, start: probe.start }
  throw new Error(`Cannot identify process ${pid}: ${probe.kind === 'gone' ? 'it has ended' : probe.cause}`)
}

export function isSameProcess(a: ProcessRef, b: ProcessRef): boolean {
  return a.pid === b.pid && a.start === b.start
}

export function isSameIdentity(a: Identity | null, b: Identity): boolean {
  return (
    a !== null && a.host === b.host && a.boot === b.boot && a.pidNamespace === b.pidNamespace && isSameProcess(a, b)
  )
}

/** A process's liveness, judged only by the machine that it ran on. Null when its PID can be looked up `here`. */
export function livenessByMachine(there: Machine, here: Machine): Liveness | null {
  if (there.host !== here.host) return { kind: 'unknown', cause: `it runs on another host, ${there.hostname}` }
  if (there.boot !== here.boot) return { kind: 'dead', why: 'rebooted' }
  if (there.pidNamespace !== here.pidNamespace) return { kind: 'unknown', cause: 'it runs in another PID namespace' }
  return null
}

export async function livenessOf(identity: Identity, host: Host): Promise<Liveness> {
  try {
    const elsewhere = livenessByMachine(identity, await host.machine())
    if (elsewhere) return elsewhere
  } catch (error) {
    return { kind: 'unknown', cause: messageOf(error) }
  }
  const probe = await host.probe(identity.pid)
  if (probe.kind === 'unknown') return probe
  if (probe.kind === 'gone') return { kind: 'dead', why: 'gone' }
  if (probe.start !== identity.start) return { kind: 'dead', why: 'pid-reused' }
  return { kind: 'alive', ...(probe.stopped && { stopped: true }) }
}
