// Stands in for the programs of a French Windows, named by the first argument.
import { execFileSync } from 'node:child_process'
import { processes, sockets } from './this-system.js'

const [program, ...args] = process.argv.slice(2)

const rows = processes()
  .filter(({ zombie }) => !zombie)
  .map(({ pid, parent, name, started }) => {
    return { pid, parent, name: `${name}.exe`, start: started.toISOString().replace('Z', '0000Z'), windowed: false }
  })

/** Runs Tender's own script in a real PowerShell, which lacks only CIM here. */
function inPowerShell(pwsh) {
  const cim = `function Get-CimInstance { [Console]::In.ReadToEnd() | ConvertFrom-Json | ForEach-Object {
    [pscustomobject]@{ ProcessId = [uint32]$_.pid; ParentProcessId = [uint32]$_.parent; Name = $_.name; CreationDate = $_.start.ToLocalTime() } } };`
  const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }
  return String(execFileSync(pwsh, [...args.slice(0, -1), cim + args.at(-1)], { env, input: JSON.stringify(rows) }))
}

const programs = {
  'reg.exe': () => [
    '',
    String.raw`HKEY_LOCAL_MACHINE\SOFTWARE\Microsoft\Cryptography`,
    '    MachineGuid    REG_SZ    3f2504e0-4f89-41d3-9a0c-0305e82c3301',
    '',
  ],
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
  'powershell.exe'() {
    if (process.env.TENDER_TEST_PWSH) return [inPowerShell(process.env.TENDER_TEST_PWSH)]
    const targets = process.env.TENDER_TARGETS?.split(' ')
    if (!targets) return [`\uFEFF${JSON.stringify(rows)}`]
    for (const { pid, start } of rows) {
      try {
        if (targets.includes(`${pid}@${start}`)) process.kill(pid, 'SIGKILL')
      } catch {
        // It has ended by itself.
      }
    }
    return []
  },
}

for (const line of programs[program]()) process.stdout.write(`${line}\r\n`)
