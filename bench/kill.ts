import { linuxHost } from '../src/main/hosts/linux/linux-host.ts'
import { Ledger } from '../src/main/process/ledger.ts'
import { until } from '../test/support/until.ts'
import { type Measurement, time, timed } from './measurement.ts'
import { openTender, PROMPT } from './windows.ts'

/** The worst case for the guardian: a job that only SIGKILL ends. */
export async function benchKill(): Promise<Measurement[]> {
  const app = await openTender()
  const pane = await app.newPane(() => app.command('New Shell'))
  await pane.shows(PROMPT)
  await pane.run(`sh -c 'trap "" HUP TERM; echo "job $$."; exec sleep 600'`)
  const pid = Number(await until(async () => /job (\d+)\./.exec(await pane.text())?.[1]))

  process.kill(app.pid, 'SIGKILL')
  const tookMs = await timed(() => until(async () => (await linuxHost.probe(pid)).kind === 'gone'))
  // The guardian is still clearing up in the data folder.
  const { records } = await new Ledger(app.env.TENDER_DATA_DIR ?? '').read()
  for (const { leader } of records) await until(async () => (await linuxHost.probe(leader.pid)).kind === 'gone')
  const name = 'SIGKILL of Tender, to the end of a job that ignores signals'
  return [{ name, figure: time(tookMs), reference: '', target: '≤ 2 s', met: tookMs <= 2000 }]
}
