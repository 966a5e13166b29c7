import type { ProcessRef } from '../host.ts'
import type { WindowsProcess } from './process-trees.ts'
import { ACCESS, filled, type Handle, win32, withProcess } from './win32.ts'

const SYSTEM_PROCESS_INFORMATION = 5
const STATUS_INFO_LENGTH_MISMATCH = 0xc0000004
const GW_OWNER = 4

/** Room for the processes and threads of a usual desktop. */
const LISTING_BYTES = 1024 * 1024

/** Offsets in SYSTEM_PROCESS_INFORMATION, PROCESS_BASIC_INFORMATION, PEB and RTL_USER_PROCESS_PARAMETERS. */
const ROW = { next: 0, threads: 4, creation: 32, nameBytes: 56, name: 64, pid: 80, parent: 88 }
const BASIC = { size: 48, peb: 8 }
const PEB = { size: 0x28, parameters: 0x20 }
const PARAMETERS = { size: 0x40c, console: 0x10, commandLineBytes: 0x70, commandLine: 0x78, group: 0x408 }

/** A FILETIME counts tenths of a microsecond from 1601. */
const MICROSECONDS_BEFORE_1970 = 11_644_473_600_000_000n

/**
 * A process's start, from its FILETIME. Locks and records hold this text, so its form is fixed: UTC, cut to the
 * microsecond as CIM's `CreationDate` is, and with the seven decimals of .NET's round-trip format.
 */
export function startOfFileTime(fileTime: bigint): string {
  const microseconds = fileTime / 10n - MICROSECONDS_BEFORE_1970
  const seconds = new Date(Number(microseconds / 1_000_000n) * 1000).toISOString().slice(0, -'.000Z'.length)
  return `${seconds}.${String(microseconds % 1_000_000n).padStart(6, '0')}0Z`
}

/**
 * The living processes. Unlike a Toolhelp snapshot, this call also gives the start of a process that may not be opened,
 * such as a service that has been given the PID of a lock's dead owner.
 */
export async function listProcesses(): Promise<WindowsProcess[]> {
  const { NtQuerySystemInformation, addressOf } = win32()
  const table = await filled(
    'its processes',
    STATUS_INFO_LENGTH_MISMATCH,
    (bytes, size) => NtQuerySystemInformation(SYSTEM_PROCESS_INFORMATION, bytes, bytes.length, size, 0),
    LISTING_BYTES,
  )
  const [base, windowed] = [addressOf(table), pidsWithWindows()]
  const processes: WindowsProcess[] = []
  for (let at = 0, next = -1; next !== 0; at += next) {
    const row = table.subarray(at)
    next = row.readUInt32LE(ROW.next)
    const [pid, creation] = [row.readUInt32LE(ROW.pid), row.readBigUInt64LE(ROW.creation)]
    // One that has ended can stay listed, without threads, while somebody holds a handle to it.
    if (pid === 0 || creation === 0n || row.readUInt32LE(ROW.threads) === 0) continue
    const nameAt = Number(row.readBigUInt64LE(ROW.name) - base)
    processes.push({
      pid,
      parent: row.readUInt32LE(ROW.parent),
      name: table.toString('utf16le', nameAt, nameAt + row.readUInt16LE(ROW.nameBytes)),
      start: startOfFileTime(creation),
      windowed: windowed.has(pid),
    })
  }
  return processes
}

/** A handle to that very process, which the caller must close. Zero if it is gone, or closed to us. */
export function openProcess({ pid, start }: ProcessRef, access: number): Handle {
  const process = win32().OpenProcess(access | ACCESS.query, 0, pid)
  if (!process || startOf(process) === start) return process
  win32().CloseHandle(process)
  return 0
}

/** Ends a process if its start matches. The check and the end use one handle, so both are of the same process. */
export function terminate(target: ProcessRef): void {
  const process = openProcess(target, ACCESS.terminate)
  if (!process) return
  win32().TerminateProcess(process, 1)
  win32().CloseHandle(process)
}

/** Whether a process has no console and leads a process group. That is what Windows has in place of `setsid`. */
export function hasDetached(pid: number): boolean {
  const parameters = withProcess(pid, ACCESS.query | ACCESS.readMemory, parametersOf)
  if (!parameters) return false
  // Until the process has begun to run, these are 0 for a group of its own, and -1 for no console.
  const [group, console] = [parameters.readUInt32LE(PARAMETERS.group), parameters.readBigInt64LE(PARAMETERS.console)]
  return (group === pid || group === 0) && (console === 0n || console === -1n)
}

/** Null for a process that is gone, or that may not be read. */
export function commandLineOf(pid: number): string | null {
  return withProcess(pid, ACCESS.query | ACCESS.readMemory, (process) => {
    const parameters = parametersOf(process)
    if (!parameters) return null
    const address = parameters.readBigUInt64LE(PARAMETERS.commandLine)
    return (
      readMemory(process, address, parameters.readUInt16LE(PARAMETERS.commandLineBytes))?.toString('utf16le') ?? null
    )
  })
}

export function startOf(process: Handle): string | null {
  const [creation, unused] = [Buffer.alloc(8), Buffer.alloc(8)]
  const isRead = win32().GetProcessTimes(process, creation, unused, unused, unused)
  return isRead ? startOfFileTime(creation.readBigUInt64LE()) : null
}

/** What a process was started with, from its own memory. */
function parametersOf(process: Handle): Buffer | null {
  const basic = Buffer.alloc(BASIC.size)
  if (win32().NtQueryInformationProcess(process, 0, basic, basic.length, null) !== 0) return null
  const locate = () => readMemory(process, basic.readBigUInt64LE(BASIC.peb), PEB.size)?.readBigUInt64LE(PEB.parameters)
  const readAt = (address?: bigint) => (address ? readMemory(process, address, PARAMETERS.size) : null)
  const before = locate()
  const parameters = readAt(before)
  // A process moves them once as it starts, and frees the old place.
  const after = locate()
  return after === before ? parameters : readAt(after)
}

function readMemory(process: Handle, address: bigint, size: number): Buffer | null {
  const bytes = Buffer.alloc(size)
  return win32().ReadProcessMemory(process, address, bytes, size, null) ? bytes : null
}

/** The processes that show a window which belongs to no other. */
function pidsWithWindows(): Set<number> {
  const { EnumWindows, IsWindowVisible, GetWindow, GetWindowThreadProcessId } = win32()
  const [pids, pid] = [new Set<number>(), Uint32Array.of(0)]
  EnumWindows((window) => {
    if (IsWindowVisible(window) && !GetWindow(window, GW_OWNER) && GetWindowThreadProcessId(window, pid))
      pids.add(pid[0] ?? 0)
    return 1
  }, 0)
  return pids
}
