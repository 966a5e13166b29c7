// The real processes and sockets that the stand-ins report in another system's words. Read apart from Tender's parsers.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

const BOOT = Date.UTC(2026, 0, 5)

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

export function processOf(pid) {
  const [, name, rest] = /\((.*)\) (.*)/s.exec(read(pid, 'stat')) ?? []
  if (!rest) return null
  const fields = rest.split(' ')
  return {
    pid: Number(pid),
    name,
    zombie: fields[0] === 'Z',
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    started: new Date(BOOT + fields[19] * 10),
    words: (file) => read(pid, file).split('\0').filter(Boolean),
  }
}

export function processes() {
  return readdirSync('/proc').flatMap((pid) => (/^\d+$/.test(pid) && processOf(pid)) || [])
}

export function sockets() {
  const listing = execFileSync('/usr/bin/ss', ['-Hltnp'], { encoding: 'utf8' })
  return [...listing.matchAll(/^LISTEN +\d+ +\d+ +\[?([^\s\]]+)\]?:(\d+) (?:.*pid=(\d+))?/gm)].map(
    ([, address, port, pid = '4']) => ({ address: address === '*' ? '::' : address, port, pid }),
  )
}
