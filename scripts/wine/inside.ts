// The first program of a run under Wine. It does there what the test gate does outside: it gives a script a temporary
// folder, and fails if the script leaves a process or a file behind.
import { execFileSync, spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'

/** A process that is already on its way out, such as a guardian, is no leak. */
const SETTLE_MS = 10_000
const POLL_MS = 200

const WINES_OWN = /^(services|winedevice|plugplay|svchost|explorer|rpcss|conhost|start|tasklist)\.exe$/

function leakedProcesses(): string[] {
  const listing = execFileSync('tasklist', ['/nh', '/fo', 'csv'], { encoding: 'utf16le' })
  return [...listing.matchAll(/^"(.+?)","(\d+)"/gm)].flatMap(([, name = '', pid]) =>
    WINES_OWN.test(name) || Number(pid) === process.pid ? [] : `${pid} ${name}`,
  )
}

const temporary = resolve('../Temp')
const env = { ...process.env, TEMP: temporary, TMP: temporary, TENDER_TEST_WINE: '1' }
const { status } = spawnSync(process.execPath, process.argv.slice(2), { env, stdio: 'inherit' })

const deadline = performance.now() + SETTLE_MS
let processes = leakedProcesses()
for (; processes.length > 0 && performance.now() < deadline; processes = leakedProcesses()) await delay(POLL_MS)
const files = readdirSync(temporary)
for (const name of processes) console.error(`Leaked process: ${name}`)
for (const name of files) console.error(`Leaked file: ${name}`)
process.exitCode = status === 0 && processes.length + files.length === 0 ? 0 : 1
