// The functions of Windows that Tender calls. Structures are passed as bytes, in their 64-bit layout.
import { createRequire } from 'node:module'
import { promisify } from 'node:util'
import type * as Koffi from 'koffi'

/** Zero is no handle. */
export type Handle = number

/** Access rights to a process. */
export const ACCESS = { terminate: 0x1, readMemory: 0x10, duplicateHandle: 0x40, setQuota: 0x100, query: 0x1000 }

let loaded: ReturnType<typeof load> | undefined

/** Loads koffi at the first call, so that no other system needs it. */
export function win32(): ReturnType<typeof load> {
  return (loaded ??= load())
}

/** Calls `use` with a handle, which keeps the PID from being reused. Null for a process that is gone, or closed to us. */
export function withProcess<T>(pid: number, access: number, use: (process: Handle) => T): T | null {
  const { OpenProcess, CloseHandle } = win32()
  const process = OpenProcess(access, 0, pid)
  if (!process) return null
  try {
    return use(process)
  } finally {
    CloseHandle(process)
  }
}

function load() {
  if (process.arch === 'ia32') throw new Error('On Windows, Tender needs a 64-bit Node.')
  const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi
  const declareIn = (name: string) => {
    const library = koffi.load(name)
    return <Args extends unknown[]>(prototype: string) =>
      library.func(prototype) as Koffi.KoffiFunc<(...args: Args) => number>
  }
  const kernel = declareIn('kernel32.dll')
  const nt = declareIn('ntdll.dll')
  const user = declareIn('user32.dll')
  const registry = declareIn('advapi32.dll')
  const network = declareIn('iphlpapi.dll')
  koffi.proto('int WindowVisitor(intptr window, intptr data)')
  type Size = Uint32Array
  return {
    addressOf: (bytes: Buffer): bigint => koffi.address(bytes),

    OpenProcess: kernel<[number, number, number]>('intptr OpenProcess(uint32 access, int inherit, uint32 pid)'),
    CloseHandle: kernel<[Handle]>('int CloseHandle(intptr handle)'),
    GetLastError: kernel<[]>('uint32 GetLastError()'),
    DuplicateHandle: kernel<[Handle, Handle, Handle, BigInt64Array | null, number, number, number]>(
      'int DuplicateHandle(intptr from, intptr handle, intptr to, void *copy, uint32 access, int inherit, uint32 options)',
    ),
    TerminateProcess: kernel<[Handle, number]>('int TerminateProcess(intptr process, uint32 status)'),
    GetProcessTimes: kernel<[Handle, Buffer, Buffer, Buffer, Buffer]>(
      'int GetProcessTimes(intptr process, void *creation, void *exit, void *kernel, void *user)',
    ),
    ReadProcessMemory: kernel<[Handle, bigint, Buffer, number, null]>(
      'int ReadProcessMemory(intptr process, uintptr address, void *bytes, size_t size, void *read)',
    ),
    NtQueryInformationProcess: nt<[Handle, number, Buffer, number, null]>(
      'uint32 NtQueryInformationProcess(intptr process, int kind, void *bytes, uint32 size, void *needed)',
    ),
    /**
     * Runs off the main thread. Windows ignores the last argument. Wine reads a fifth in every system call, and hangs if
     * that lies past the end of koffi's stack.
     */
    NtQuerySystemInformation: promisify(
      nt<[number, Buffer, number, Size, 0]>(
        'uint32 NtQuerySystemInformation(int kind, void *bytes, uint32 size, void *needed, int unused)',
      ).async,
    ),

    CreateJobObjectW: kernel<[null, string | null]>('intptr CreateJobObjectW(void *security, str16 name)'),
    OpenJobObjectW: kernel<[number, number, string]>('intptr OpenJobObjectW(uint32 access, int inherit, str16 name)'),
    AssignProcessToJobObject: kernel<[Handle, Handle]>('int AssignProcessToJobObject(intptr job, intptr process)'),
    SetInformationJobObject: kernel<[Handle, number, Buffer, number]>(
      'int SetInformationJobObject(intptr job, int kind, void *bytes, uint32 size)',
    ),
    QueryInformationJobObject: kernel<[Handle, number, Buffer, number, null]>(
      'int QueryInformationJobObject(intptr job, int kind, void *bytes, uint32 size, void *needed)',
    ),

    EnumWindows: user<[(window: Handle) => number, number]>('int EnumWindows(WindowVisitor *visit, intptr data)'),
    IsWindowVisible: user<[Handle]>('int IsWindowVisible(intptr window)'),
    GetWindow: user<[Handle, number]>('intptr GetWindow(intptr window, uint32 relation)'),
    GetWindowThreadProcessId: user<[Handle, Size]>('uint32 GetWindowThreadProcessId(intptr window, void *pid)'),

    RegGetValueW: registry<[Handle, string, string, number, null, Buffer, Size]>(
      'int RegGetValueW(intptr root, str16 key, str16 name, uint32 flags, void *type, void *bytes, void *size)',
    ),
    /** Runs off the main thread. */
    GetExtendedTcpTable: promisify(
      network<[Buffer, Size, number, number, number, number]>(
        'uint32 GetExtendedTcpTable(void *bytes, void *size, int sort, uint32 family, int kind, uint32 reserved)',
      ).async,
    ),
  }
}

/** The result of a call that fills a buffer, or else gives the status `tooSmall` and the size that it needs. */
export async function filled(
  what: string,
  tooSmall: number,
  call: (bytes: Buffer, size: Uint32Array) => Promise<number>,
  expectedBytes: number,
): Promise<Buffer> {
  // What is listed can grow between two calls, so each gets twice the room that the last asked for.
  for (let size = Uint32Array.of(expectedBytes); ;) {
    const bytes = Buffer.alloc(size[0] ?? 0)
    const status = await call(bytes, size)
    if (status === 0) return bytes
    if (status !== tooSmall) throw new Error(`Windows did not list ${what}: error 0x${status.toString(16)}`)
    size = Uint32Array.of(2 * Math.max(size[0] ?? 0, bytes.length))
  }
}
