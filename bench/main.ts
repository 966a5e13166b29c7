// `npm run bench [-- NAME…]`: each figure beside its reference from the same run, as a Markdown table.
import { cpus } from 'node:os'
import { cleanUp } from '../test/support/clean-up.ts'
import { benchChanges } from './changes.ts'
import { benchGate, benchStandBy } from './codex-start.ts'
import { benchStall, benchTasks } from './crowd.ts'
import { benchDisk } from './disk.ts'
import { benchDoctor } from './doctor.ts'
import { benchChurn, benchFlood, benchIdle } from './footprint.ts'
import { benchHistory } from './history.ts'
import { benchKill } from './kill.ts'
import { benchLaunch } from './launch.ts'
import { judge, TABLE_HEAD } from './measurement.ts'
import { benchOverview } from './overview.ts'
import { benchRecovery } from './recovery.ts'
import { benchStates } from './states.ts'
import { benchStatus } from './status.ts'
import { benchLatency, benchThroughput } from './terminal.ts'

// The test gate's cache of compiled code would make starts quicker than a user's.
delete process.env.NODE_COMPILE_CACHE

const BENCHES = {
  recovery: benchRecovery,
  gate: benchGate,
  status: benchStatus,
  doctor: benchDoctor,
  'stand-by': benchStandBy,
  history: benchHistory,
  overview: benchOverview,
  throughput: benchThroughput,
  latency: benchLatency,
  launch: benchLaunch,
  kill: benchKill,
  idle: benchIdle,
  tasks: benchTasks,
  stall: benchStall,
  disk: benchDisk,
  changes: benchChanges,
  states: benchStates,
  flood: benchFlood,
  churn: benchChurn,
}

const names = process.argv.slice(2)
const unknown = names.find((name) => !(name in BENCHES))
if (unknown) {
  console.error(`There is no bench named ${unknown}. There are: ${Object.keys(BENCHES).join(', ')}.`)
  process.exit(2)
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.env.TENDER_RUNTIME} runtime\n`)
console.log(TABLE_HEAD)
for (const [key, bench] of Object.entries(BENCHES)) {
  if (names.length > 0 && !names.includes(key)) continue
  for (const { row, isMet } of (await bench().finally(cleanUp)).map(judge)) {
    console.log(row)
    if (!isMet) process.exitCode = 1
  }
}
