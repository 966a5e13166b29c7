// Stands in for the programs of a French Windows, named by the first argument.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { processes, processOf, sockets } from './this-system.js'

const [program, ...args] = process.argv.slice(2)

/** Linux gives an orphan a new parent and Windows does not, so each process keeps the one with which it was first seen. */
function rows() {
  const file = `${process.env.STAND_IN}/parents.json`
  const known = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
  const listed = processes()
    .filter(({ zombie }) => !zombie)
    .map(({ pid, parent, name, started }) => {
      const start = started.toISOString().replace('Z', '0000Z')
      return { pid, parent: known[`${pid}@${start}`] ?? parent, name: `${name}.exe`, start, windowed: false }
    })
  const draft = `${file}.${process.pid}`
  writeFileSync(draft, JSON.stringify(Object.fromEntries(listed.map((row) => [`${row.pid}@${row.start}`, row.parent]))))
  renameSync(draft, file)
  return listed
}

/** Runs Tender's own script in a real PowerShell, which lacks only CIM here. */
function inPowerShell(pwsh) {
  const cim = `function Get-CimInstance { param($Class, $Filter, $Property)
    if ($Filter) { return [pscustomobject]@{ CommandLine = '' | & '${process.execPath}' '${import.meta.filename}' line $Filter.Split('=')[1] } };
    '' | & '${process.execPath}' '${import.meta.filename}' cim | ConvertFrom-Json | ForEach-Object {
    [pscustomobject]@{ ProcessId = [uint32]$_.pid; ParentProcessId = [uint32]$_.parent; Name = $_.name; CreationDate = $_.start.ToLocalTime() } } };`
  const env = {
    ...process.env,
    TMPDIR: process.env.STAND_IN,
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  }
  process.exit(spawnSync(pwsh, [...args.slice(0, -1), cim + args.at(-1)], { env, stdio: 'inherit' }).status)
}

function terminate(targets) {
  for (const { pid, start } of rows()) {
    try {
      if (targets.includes(`${pid}@${start}`)) process.kill(pid, 'SIGKILL')
    } catch {
      // It has ended by itself.
    }
  }
  return 'done'
}

/** Quotes each word as Node does for Windows. */
function commandLineOf(pid) {
  const words = processOf(pid)?.words('cmdline') ?? []
  return words.map((word) => `"${word.replace(/(\\*)"/g, '$1$1\\"').replace(/\\+$/, '$&$&')}"`).join(' ')
}

function answerTo(request) {
  if (/^\d+$/.test(request)) return JSON.stringify(commandLineOf(request))
  return request === 'list' ? JSON.stringify(rows()) : terminate(request.split(' '))
}

function registryValue(key, line) {
  return ['', key, `    ${line}`, '']
}

const programs = {
  'reg.exe'() {
    const [, key, , name] = args
    if (name === 'MachineGuid')
      return registryValue(key, 'MachineGuid    REG_SZ    3f2504e0-4f89-41d3-9a0c-0305e82c3301')
    if (!key.startsWith('HKCU')) process.exit(1)
    return registryValue(key, `${name}    REG_EXPAND_SZ    --require %HOME%/a.js`)
  },
  'netstat.exe': () => [
    '',
    'Connexions actives',
    '',
    '  Proto  Adresse locale         Adresse distante       État',
    '  TCP    127.0.0.1:49515        127.0.0.1:49470        ÉTABLI          912',
    ...sockets().map(({ address, port, pid }) => {
      const [local, remote] = address.includes(':') ? [`[${address}]`, '[::]'] : [address, '0.0.0.0']
      return `  TCP    ${local}:${port}            ${remote}:0              À L'ÉCOUTE      ${pid}`
    }),
    '  UDP    0.0.0.0:5353           *:*                                    2212',
  ],
  line: () => [commandLineOf(args[0])],
  cim: () => [JSON.stringify(rows())],
  async 'powershell.exe'() {
    if (process.env.TENDER_TEST_PWSH) inPowerShell(process.env.TENDER_TEST_PWSH)
    process.stdout.write('\uFEFF')
    for await (const request of createInterface(process.stdin)) process.stdout.write(`${answerTo(request)}\r\n`)
    return []
  },
  // Like a PowerShell task, it runs only in a console. `detached` gives none, and here makes it lead a session.
  'console.exe': () => (processOf(process.pid).session === process.pid ? [] : [JSON.stringify(process.env)]),
}

for (const line of await programs[program]()) process.stdout.write(`${line}\r\n`)
