import { join } from 'node:path'
import * as z from 'zod'
import type { Environment, ProcessRef } from '../host.ts'
import { ownEnvironment } from '../local.ts'
import { query, type System, systemText } from '../query.ts'
import type { WindowsProcess } from './process-trees.ts'

// The scripts are fixed, and have no double quote for a command line to lose. Input comes through a variable.
const PRELUDE = `
$ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue';
[Console]::OutputEncoding = [Text.Encoding]::UTF8;
function Get-Rows {
  Get-CimInstance Win32_Process -Property ProcessId, ParentProcessId, Name, CreationDate |
    Where-Object { $_.CreationDate -and $_.ProcessId -gt 0 -and $_.ProcessId -ne $PID } |
    ForEach-Object { @{ pid = [int]$_.ProcessId; parent = [int]$_.ParentProcessId; name = $_.Name;
      start = $_.CreationDate.ToUniversalTime().ToString('o') } }
};`

const LIST = `
$windows = @(Get-Process | Where-Object { $_.MainWindowHandle -and $_.MainWindowHandle -ne 0 } | ForEach-Object Id);
ConvertTo-Json -Compress @(Get-Rows | ForEach-Object { $_.windowed = $windows -contains $_.pid; $_ })`

/** An open handle keeps a PID from being reused, so the process that is checked is the process that is ended. */
const TERMINATE = `
$starts = @{}; $held = @{};
foreach ($target in $env:TENDER_TARGETS.Split(' ')) {
  $id, $start = $target.Split('@');
  try { $process = Get-Process -Id $id; if ($process.Handle) { $held[$id] = $process; $starts[$id] = $start } } catch {}
};
foreach ($row in Get-Rows) {
  $id = [string]$row.pid;
  if ($starts[$id] -ceq $row.start) { try { $held[$id].Kill() } catch {} }
};
exit 0`

const listingSchema = z
  .array(z.object({ pid: z.int(), parent: z.int(), name: z.string(), start: z.iso.datetime(), windowed: z.boolean() }))
  .min(1)

export function powershellPath({ root }: System): string {
  return join(root, 'System32', 'WindowsPowerShell', 'v1.0', 'powershell.exe')
}

export async function listProcesses(system: System): Promise<WindowsProcess[]> {
  const output = await run(system, LIST)
  try {
    return listingSchema.parse(JSON.parse(output))
  } catch {
    throw new Error('PowerShell printed a list of processes that Tender cannot read')
  }
}

export async function terminate(system: System, targets: ProcessRef[]): Promise<void> {
  if (targets.length === 0) return
  await run(system, TERMINATE, { TENDER_TARGETS: targets.map(({ pid, start }) => `${pid}@${start}`).join(' ') })
}

async function run(system: System, script: string, input: Environment = {}): Promise<string> {
  const args = ['-NoProfile', '-NonInteractive', '-Command', (PRELUDE + script).replace(/\s+/g, ' ').trim()]
  // Inherited from PowerShell 7, this would make Windows PowerShell load modules that it cannot run.
  const inherited = Object.entries(ownEnvironment()).filter(([name]) => name.toUpperCase() !== 'PSMODULEPATH')
  const env = { ...Object.fromEntries(inherited), ...input }
  return systemText(await query(powershellPath(system), args, { env, timeoutMs: system.timeoutMs }))
}
