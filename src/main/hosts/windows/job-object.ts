import type { ProcessRef } from '../host.ts'
import { keyOf } from './process-trees.ts'
import { ACCESS, type Handle, win32 } from './win32.ts'
import { openProcess, startOf } from './windows-processes.ts'

const LIMIT = { none: 0, breakawayOk: 0x800, killOnClose: 0x2000 }
const JOB_ACCESS = { setAttributes: 0x2, query: 0x4 }
const SYNCHRONIZE = 0x100000
const DUPLICATE_CLOSE_SOURCE = 0x1
const THIS_PROCESS = -1

/** JOBOBJECT_EXTENDED_LIMIT_INFORMATION and JOBOBJECT_BASIC_PROCESS_ID_LIST. */
const LIMITS = { kind: 9, size: 144, flags: 16 }
const PID_LIST = { kind: 3, listed: 4, first: 8 }
const ERROR_MORE_DATA = 234

/**
 * The job of one child. Whatever a member starts is a member too, and stays one when its parent has gone. A job's name
 * lasts only while some process has a handle to it.
 */
export class JobObject {
  readonly #name: string
  readonly #job: Handle
  /** Keeps the leader's PID, which stands for the child's session, from being reused. */
  readonly #leader: Handle
  /** The handles that `keepOpenBy` gave out. */
  readonly #lent: { holder: Handle; handle: Handle }[] = []

  /** Puts a process in a new job. Null if it has ended, or if Tender is itself in a job that allows none inside it. */
  static around(leader: ProcessRef, childId: string): JobObject | null {
    const { CreateJobObjectW, AssignProcessToJobObject, CloseHandle } = win32()
    const process = openProcess(leader, ACCESS.terminate | ACCESS.setQuota)
    const job = new JobObject(childId, CreateJobObjectW(null, nameOf(childId)), process)
    if (!process || !AssignProcessToJobObject(job.#job, process)) {
      job.close()
      return null
    }
    // Windows refuses to start a program that asks to leave a job which forbids that, as Codex's daemon does. Git Bash
    // and Node leave any job that allows it. So they get an inner job to leave, which lasts as long as its members.
    const inner = CreateJobObjectW(null, null)
    setLimits(inner, LIMIT.breakawayOk)
    AssignProcessToJobObject(inner, process)
    CloseHandle(inner)
    return job
  }

  /** The job that another Tender made. Null if there is none. */
  static open(leader: ProcessRef, childId: string): JobObject | null {
    const job = win32().OpenJobObjectW(JOB_ACCESS.query | JOB_ACCESS.setAttributes, 0, nameOf(childId))
    return job ? new JobObject(childId, job, openProcess(leader, 0)) : null
  }

  private constructor(childId: string, job: Handle, leader: Handle) {
    this.#name = nameOf(childId)
    this.#job = job
    this.#leader = leader
  }

  /** A PID can pass to a stranger until it has been opened, so the job is then asked once more. */
  members(): ProcessRef[] {
    const { OpenProcess, CloseHandle } = win32()
    const opened = new Map(this.#pids().map((pid) => [pid, OpenProcess(ACCESS.query, 0, pid)]))
    try {
      return this.#pids().flatMap((pid) => {
        const process = opened.get(pid)
        const start = process && startOf(process)
        return start ? [{ pid, start }] : []
      })
    } finally {
      for (const process of opened.values()) if (process) CloseHandle(process)
    }
  }

  /** Unlike `members`, this also counts a process that may not be opened, such as another user's. */
  get size(): number {
    return this.#pids().length
  }

  /** Whether Windows ends every member once no process has a handle to the job. */
  setKillOnClose(kills: boolean): void {
    setLimits(this.#job, kills ? LIMIT.killOnClose : LIMIT.none)
  }

  /** Keeps the job open for as long as a process lives, or until `close`. */
  keepOpenBy(ref: ProcessRef): void {
    const holder = openProcess(ref, ACCESS.duplicateHandle)
    if (holder) this.#lent.push({ holder, handle: lend(this.#job, holder) })
  }

  /**
   * Tells later Tenders that a member has detached, since they may not see its window: it can be hidden by then, or on
   * another desktop. The mark is an empty job that is named after the member. The member is given a handle to it, and
   * one to this job, so that both names last as long as it does.
   */
  markDetached(member: ProcessRef): void {
    const { CreateJobObjectW, CloseHandle } = win32()
    const holder = this.isMarkedDetached(member) ? 0 : openProcess(member, ACCESS.duplicateHandle)
    if (!holder) return
    const mark = CreateJobObjectW(null, this.#markOf(member))
    for (const job of [mark, this.#job]) lend(job, holder)
    for (const handle of [mark, holder]) CloseHandle(handle)
  }

  isMarkedDetached(member: ProcessRef): boolean {
    const mark = win32().OpenJobObjectW(JOB_ACCESS.query, 0, this.#markOf(member))
    if (mark) win32().CloseHandle(mark)
    return mark !== 0
  }

  /** For a job that is empty. Takes back the handles that it lent, which would pile up in the guardian. */
  close(): void {
    const { DuplicateHandle, CloseHandle } = win32()
    for (const { holder, handle } of this.#lent) {
      if (handle) DuplicateHandle(holder, handle, 0, null, 0, 0, DUPLICATE_CLOSE_SOURCE)
      CloseHandle(holder)
    }
    for (const handle of [this.#job, this.#leader]) if (handle) CloseHandle(handle)
  }

  #markOf(member: ProcessRef): string {
    return `${this.#name} detached ${keyOf(member)}`
  }

  #pids(): number[] {
    const { QueryInformationJobObject, GetLastError } = win32()
    for (let room = 64; ; room *= 4) {
      const list = Buffer.alloc(PID_LIST.first + room * 8)
      const error = QueryInformationJobObject(this.#job, PID_LIST.kind, list, list.length, null) ? 0 : GetLastError()
      if (error === ERROR_MORE_DATA || (error === 0 && list.readUInt32LE(PID_LIST.listed) === room)) continue
      if (error !== 0) throw new Error(`Windows did not list the processes of a job: error ${error}`)
      const length = list.readUInt32LE(PID_LIST.listed)
      return Array.from({ length }, (_, index) => list.readUInt32LE(PID_LIST.first + index * 8))
    }
  }
}

/** Global, so that a Tender in another logon session, as over SSH, finds it too. */
function nameOf(childId: string): string {
  return `Global\\tender-${childId}`
}

/** Gives a process a handle to a job, with which it can change nothing. The result is valid only in that process. */
function lend(job: Handle, holder: Handle): Handle {
  const handle = BigInt64Array.of(0n)
  win32().DuplicateHandle(THIS_PROCESS, job, holder, handle, SYNCHRONIZE, 0, 0)
  return Number(handle[0])
}

function setLimits(job: Handle, flags: number): void {
  const limits = Buffer.alloc(LIMITS.size)
  limits.writeUInt32LE(flags, LIMITS.flags)
  win32().SetInformationJobObject(job, LIMITS.kind, limits, limits.length)
}
