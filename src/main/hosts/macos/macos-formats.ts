import type { Listener } from '../../../shared/processes.ts'
import { CHILD_ID_VARIABLE, type ProcessCommand, type ProcessRef } from '../host.ts'

export interface PsRow extends ProcessRef {
  dead: boolean
  stopped?: true
  /** The last column, which may hold anything. */
  text: string
}

const PS_ROW = /^ *(\d+) +(\S+) +(\w{3} \w{3} [ \d]\d \d\d:\d\d:\d\d \d{4}) *(.*)$/s

/** Parses the columns pid, stat, lstart and one more. ps escapes the line breaks in a command. */
export function parsePs(output: string): PsRow[] {
  return output
    .trimEnd()
    .split('\n')
    .map((line) => {
      const [, pid, state = '', start, text = ''] = PS_ROW.exec(line) ?? []
      if (!start) throw new Error('ps printed a line that Tender cannot read')
      return {
        pid: Number(pid),
        start,
        dead: state.startsWith('Z'),
        ...(state.startsWith('T') && { stopped: true }),
        text,
      }
    })
}

const CHILD_ID = new RegExp(` ${CHILD_ID_VARIABLE}=([0-9a-f]+)(?= |$)`, 'g')

/**
 * Finds the child id in a row of ps. `ps -E` prints the environment after the arguments with nothing to part them, so
 * the last mention counts.
 */
export function childIdAfter(command: string): string | null {
  return [...command.matchAll(CHILD_ID)].at(-1)?.[1] ?? null
}

/** Reads a process's command from ps without and with `-E`, which shows no variables of the system's own programs. */
export function parsePsCommand(command: string, withVariables: string): ProcessCommand {
  const listed = withVariables.startsWith(command) ? withVariables.slice(command.length) : ''
  const entries = [...listed.matchAll(/ ([A-Za-z_]\w*)=(.*?)(?= [A-Za-z_]\w*=|$)/gs)]
  const variables = Object.fromEntries(entries.map(([, name = '', value = '']) => [name, value]))
  return { words: command.split(' '), isExact: false, variables: entries.length > 0 ? variables : null }
}

/** Parses `lsof -F ptn`: a field a line, named by its first letter. */
export function parseLsof(output: string): Listener[] {
  let pid = 0
  let ipv6 = false
  return output.split('\n').flatMap((line) => {
    if (line.startsWith('p')) pid = Number(line.slice(1))
    if (line.startsWith('t')) ipv6 = line === 'tIPv6'
    const [, address, port] = /^n\[?(.+?)\]?:(\d+)$/.exec(line) ?? []
    return address ? [{ pid, address: spelledOut(address, ipv6), port: Number(port) }] : []
  })
}

/** Parses `netstat -an`, which knows every user's sockets. Its columns for the owner change with each release. */
export function parseNetstat(output: string): Listener[] {
  return [...output.matchAll(/^tcp(4|6|46) +\d+ +\d+ +(\S+)\.(\d+) +\S+ +LISTEN\b/gm)].map(
    ([, family, address = '', port]) => ({
      pid: null,
      address: spelledOut(address, family !== '4'),
      port: Number(port),
    }),
  )
}

function spelledOut(address: string, ipv6: boolean): string {
  if (address !== '*') return address
  return ipv6 ? '::' : '0.0.0.0'
}
