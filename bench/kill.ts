import { linuxHost } from '../src/main/hosts/linux/linux-host.ts'
import { Ledger } from '../src/main/process/ledger.ts'
import { run } from '../test/support/child.ts'
import { until } from '../test/support/until.ts'
import { type Measurement, inTurns, time, timed } from './measurement.ts'
import { openTender, PROMPT } from './windows.ts'

/** The worst case for the guardian: a job that only SIGKILL ends. */
const JOB = 'trap "" HUP TERM; echo "job $$."; exec sleep 600'

export async function benchKill(): Promise<Measurement[]> {
  const byTimeout = () => timed(() => run('timeout', ['--foreground', '--kill-after=1', '0.05', 'sh', '-c', JOB]))
  const [tenderMs = [], timeoutMs = []] = await inTurns(3, byGuardian, byTimeout)
  return [
    {
      name: 'SIGKILL of Tender, to the end of a job that ignores signals',
      samples: tenderMs,
      reference: { name: '`timeout --kill-after=1`', samples: timeoutMs },
      format: time,
      target: { atMost: 2 },
    },
  ]
}

async function byGuardian(): Promise<number> {
  const app = await openTender()
  const pane = await app.newPane(() => app.command('New Shell'))
  await pane.shows(PROMPT)
  await pane.run(`sh -c '${JOB}'`)
  const pid = Number(await until(async () => /job (\d+)\./.exec(await pane.text())?.[1]))

  process.kill(app.pid, 'SIGKILL')
  const tookMs = await timed(() => until(async () => (await linuxHost.probe(pid)).kind === 'gone'))
  // The guardian is still clearing up in the data folder.
  const { records } = await new Ledger(app.env.TENDER_DATA_DIR ?? '').read()
  for (const { leader } of records) await until(async () => (await linuxHost.probe(leader.pid)).kind === 'gone')
  return tookMs
}
