import { join } from 'node:path'
import * as z from 'zod'
import type { ProcessRef } from '../host.ts'
import type { System } from '../query.ts'
import { PowerShellSession } from './powershell-session.ts'
import type { WindowsProcess } from './process-trees.ts'

/**
 * Fixed text, with no double quote for a command line to lose. A request is `list`, a PID for its command line, or the
 * processes to end, each as `PID@START`. An open handle keeps a PID from being reused, so the process that is checked is the process that is ended.
 */
const SCRIPT = `
$ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue';
[Console]::OutputEncoding = [Text.Encoding]::UTF8;
function Get-Rows {
  Get-CimInstance Win32_Process -Property ProcessId, ParentProcessId, Name, CreationDate |
    Where-Object { $_.CreationDate -and $_.ProcessId -gt 0 -and $_.ProcessId -ne $PID } |
    ForEach-Object { @{ pid = [int]$_.ProcessId; parent = [int]$_.ParentProcessId; name = $_.Name;
      start = $_.CreationDate.ToUniversalTime().ToString('o') } }
};
function Get-Listing {
  $windows = @(Get-Process | Where-Object { $_.MainWindowHandle -and $_.MainWindowHandle -ne 0 } | ForEach-Object Id);
  ConvertTo-Json -Compress @(Get-Rows | ForEach-Object { $_.windowed = $windows -contains $_.pid; $_ })
};
function Stop-Targets($targets) {
  $starts = @{}; $held = @{};
  foreach ($target in $targets) {
    $id, $start = $target.Split('@');
    try { $process = Get-Process -Id $id; if ($process.Handle) { $held[$id] = $process; $starts[$id] = $start } } catch {}
  };
  foreach ($row in Get-Rows) {
    $id = [string]$row.pid;
    if ($starts[$id] -ceq $row.start) { try { $held[$id].Kill() } catch {} }
  };
  foreach ($process in $held.Values) { $process.Dispose() };
  'done'
};
function Get-Line($id) {
  $row = Get-CimInstance Win32_Process -Filter ('ProcessId=' + $id) -Property CommandLine;
  ConvertTo-Json -Compress -InputObject ([string]$row.CommandLine)
};
while ($request = [Console]::In.ReadLine()) {
  $answer = if ($request -eq 'list') { Get-Listing } elseif ($request -match '^[0-9]+$') { Get-Line $request }
    else { Stop-Targets $request.Split(' ') };
  [Console]::Out.WriteLine([string]$answer)
}`

const listingSchema = z
  .array(z.object({ pid: z.int(), parent: z.int(), name: z.string(), start: z.iso.datetime(), windowed: z.boolean() }))
  .min(1)

export interface WindowsProcesses {
  list(): Promise<WindowsProcess[]>
  /** Empty for a process that is gone, or that may not be read. */
  commandLineOf(pid: number): Promise<string>
  terminate(targets: ProcessRef[]): Promise<void>
}

export function powershellPath({ root }: System): string {
  return join(root, 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
}

export function throughPowerShell(system: System): WindowsProcesses {
  const session = new PowerShellSession(powershellPath(system), SCRIPT, system.timeoutMs)
  return {
    list: () => session.ask('list', readListing),
    commandLineOf: (pid) => session.ask(String(pid), readCommandLine),
    async terminate(targets) {
      if (targets.length === 0) return
      await session.ask(targets.map(({ pid, start }) => `${pid}@${start}`).join(' '), (answer) => {
        if (answer !== 'done') throw new Error('PowerShell did not say that it had ended the processes')
      })
    },
  }
}

function readListing(answer: string): WindowsProcess[] {
  try {
    return listingSchema.parse(JSON.parse(answer))
  } catch {
    throw new Error('PowerShell printed a list of processes that Tender cannot read')
  }
}

/** The parser's own error would quote the line, which may hold a secret. */
function readCommandLine(answer: string): string {
  try {
    return z.string().parse(JSON.parse(answer))
  } catch {
    throw new Error('PowerShell printed a command line that Tender cannot read')
  }
}
