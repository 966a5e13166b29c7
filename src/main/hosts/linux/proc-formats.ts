import { SocketAddress } from 'node:net'
import { CHILD_ID_VARIABLE, type ProcessCommand, type ProcessEntry } from '../host.ts'
import { parseVariables } from '../variables.ts'

export type Stat = Omit<ProcessEntry, 'childId'> & { dead: boolean; stopped?: true }

/** Parses `/proc/PID/stat`. The name may hold anything, parentheses included, so fields count from the last `)`. */
export function parseStat(text: string): Stat {
  const nameEnd = text.lastIndexOf(')')
  const [state, , group, session, ...rest] = text.slice(nameEnd + 2).split(' ')
  const start = rest[15]
  if (nameEnd < 0 || start === undefined) throw new Error(`Not a process status: ${text}`)
  return {
    pid: Number.parseInt(text),
    name: text.slice(text.indexOf('(') + 1, nameEnd),
    session: Number(session),
    group: Number(group),
    start,
    dead: state === 'Z' || state === 'X',
    ...(state === 'T' && { stopped: true }),
  }
}

/** The process group that has the terminal of the process whose `stat` file this is. */
export function foregroundGroupIn(stat: string): number {
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5])
}

/** The addresses of the arguments and the environment, with which a `stat` file ends. An exec changes them. */
export function imageIn(stat: string): string {
  return stat.split(' ').slice(-5, -1).join()
}

const CHILD_ID = new RegExp(`(?:^|\0)${CHILD_ID_VARIABLE}=([0-9a-f]+)(?:\0|$)`)

export function childIdIn(environ: string): string | null {
  return CHILD_ID.exec(environ)?.[1] ?? null
}

const TCP_LISTEN = '0A'

/** Parses `/proc/net/tcp` or `tcp6`. */
export function parseListeningSockets(table: string): { address: string; port: number; inode: string }[] {
  return table.split('\n').flatMap((line) => {
    const fields = line.trim().split(/\s+/)
    const [address = '', port = ''] = fields[1]?.split(':') ?? []
    if (fields[3] !== TCP_LISTEN) return []
    return [{ address: parseAddress(address), port: Number.parseInt(port, 16), inode: fields[9] ?? '' }]
  })
}

/** The kernel prints an address as little-endian 32-bit words. */
function parseAddress(hex: string): string {
  const bytes = Buffer.from(hex, 'hex').swap32()
  if (bytes.length === 4) return bytes.join('.')
  return new SocketAddress({ family: 'ipv6', address: bytes.toString('hex').replace(/.{4}\B/g, '$&:') }).address
}

/** Parses `/proc/PID/cmdline` and `/proc/PID/environ`. Either is empty if it could not be read. */
export function parseCommand(cmdline: string, environ: string): ProcessCommand | null {
  if (!cmdline) return null
  return {
    words: cmdline.replace(/\0$/, '').split('\0'),
    isExact: true,
    variables: environ ? parseVariables(environ) : null,
  }
}
