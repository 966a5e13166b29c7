// Stands in for the programs of macOS, named by the first argument.
import { runInNewContext } from 'node:vm'
import { processes, processOf, sockets } from './this-system.js'

const [program, ...args] = process.argv.slice(2)

/** A German Mac, unless the caller asks for something else. */
function lstart(date) {
  if ((process.env.LC_ALL || process.env.LC_TIME) !== 'C' || process.env.TZ !== 'UTC0')
    return date.toLocaleString('de-DE')
  const [day, number, month, year, time] = date.toUTCString().replace(',', '').split(' ')
  return `${day} ${month} ${number.replace(/^0/, ' ')} ${time} ${year}    `
}

const environment = (words) => ['A=b c', ...words('environ').filter((word) => word.startsWith('TENDER_')), 'Z=1']
const isIpv6 = (address) => address.includes(':')
const starred = (address) => (address === '::' || address === '0.0.0.0' ? '*' : address)

const programs = {
  launchctl: () => ['--max-old-space-size=8192'],
  ioreg: () => [
    '+-o J314sAP  <class IOPlatformExpertDevice, id 0x100000223, registered, matched, active, busy 0 (9 ms), retain 37>',
    '    {',
    '      "IOPlatformSerialNumber" = "X0X0X0X0X0"',
    '      "IOPlatformUUID" = "6B29FC40-CA47-1067-B31D-00DD010662DA"',
    '    }',
  ],
  sysctl: () => ['0D9F1C52-3A7E-4B61-9C08-5E2F7A41B3D6'],
  ps: () =>
    processes().map(({ pid, name, zombie, started, words }) => {
      // Since macOS 11 the environment of the system's own programs is hidden.
      const shown = args[0].includes('E') && !/^(bash|sh|sleep)$/.test(name)
      const columns = {
        'pid=': () => String(pid).padStart(5),
        'stat=': () => (zombie ? 'Z   ' : 'Ss+ '),
        'lstart=': () => lstart(started),
        'comm=': () => `/Applications/Some Tools/${name}`,
        'command=': () => [...words('cmdline'), ...(shown ? environment(words) : [])].join(' '),
      }
      const line = args.filter((_, index) => args[index - 1] === '-o').map((column) => columns[column]())
      return line.join(' ').replaceAll('\n', '\\012')
    }),
  osascript() {
    const $ = {}
    const fields = { getsid: 'session', getpgid: 'group' }
    const ObjC = { bindFunction: (name) => ($[name] = (pid) => processOf(pid)?.[fields[name]] ?? -1) }
    return [runInNewContext(`${args[3]}\nrun(argv)`, { $, ObjC, argv: args.slice(4) })]
  },
  lsof() {
    const pids = args[args.indexOf('-p') + 1].split(',')
    const found = sockets().filter(({ pid }) => pids.includes(pid))
    if (found.length === 0) process.exitCode = 1
    return found.flatMap(({ pid, address, port }) => {
      const shown = isIpv6(starred(address)) ? `[${address}]` : starred(address)
      return [`p${pid}`, 'f21', isIpv6(address) ? 'tIPv6' : 'tIPv4', `n${shown}:${port}`]
    })
  },
  netstat: () => [
    'Active Internet connections (including servers)',
    'Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)    ',
    'tcp4       0      0  127.0.0.1.49515        127.0.0.1.49472        ESTABLISHED',
    ...sockets().map(({ address, port }) => {
      const family = address === '::' ? '46' : isIpv6(address) ? '6 ' : '4 '
      return `tcp${family}      0      0  ${starred(address)}.${port}         *.*                    LISTEN     `
    }),
  ],
}

for (const line of programs[program]()) process.stdout.write(`${line}\n`)
