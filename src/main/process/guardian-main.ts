import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { identitySchema, livenessOf } from './identity.ts'
import { openRun } from './run.ts'

/** A killed Tender's panes must be gone within two seconds, so SIGKILL follows after one. */
const TIMES = { graceMs: 1000, joinMs: 5000 }

/** The pipe closes a moment before its holder is dead. If the holder lives on, the next start sweeps instead. */
const OWNER_POLL_MS = 20
const OWNER_POLLS = 250

async function guard([dataFolder = '', ownerJson = '']: string[]): Promise<void> {
  const owner = identitySchema.parse(JSON.parse(ownerJson))
  await once(process.stdin.resume(), 'close')
  const run = await openRun({ dataFolder, log: console.error, times: TIMES, readOnly: true })
  for (let poll = 0; poll < OWNER_POLLS; poll++) {
    if ((await livenessOf(owner, run.hosts.local)).kind === 'dead') return run.sweep()
    await sleep(OWNER_POLL_MS)
  }
}

void guard(process.argv.slice(2))
