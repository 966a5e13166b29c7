import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from '../test/support/child.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { type Measurement, medians, time, timed } from './measurement.ts'
import { tenderWithPeak } from './peak-memory.ts'

const FILES_A_DAY = 200

export async function benchStatus(): Promise<Measurement[]> {
  const [small, large] = [await measure(40_000), await measure(160_000)]
  const growth = large.statusMs / small.statusMs
  return [
    {
      name: '`tender status` on 160,000 files',
      figure: `${time(large.statusMs)} (${(large.statusMs / large.findMs).toFixed(1)} ×), ${large.peakMb.toFixed(0)} MB`,
      reference: `${time(large.findMs)} for \`find -printf %s\``,
      target: '≤ 4 ×, < 200 MB',
      met: large.statusMs <= 4 * large.findMs && large.peakMb < 200,
    },
    {
      name: '`tender status` on 4 × the files',
      figure: `${growth.toFixed(1)} × the time`,
      reference: `${time(small.statusMs)} on 40,000`,
      target: '≤ 4 ×',
      met: growth <= 4,
    },
  ]
}

async function measure(files: number) {
  const home = codexHome({ conversations: 2 })
  await wedge(home)
  for (let file = 2; file < files; file++) {
    const day = join(home.path, 'sessions', '2030', String(Math.floor(file / FILES_A_DAY)))
    mkdirSync(day, { recursive: true })
    writeFileSync(
      join(day, `rollout-2030-01-01T00-00-00-00000000-0000-4000-8000-${String(file).padStart(12, '0')}.jsonl`),
      '',
    )
  }
  const env = tenderEnv(home)
  let peakMb = 0
  const status = async () => {
    const { stdout, peakMb: megabytes } = await tenderWithPeak(['status', '--json'], env)
    if (JSON.parse(stdout).progress.filesTotal !== files) throw new Error(`Not every file was counted: ${stdout}`)
    peakMb = Math.max(peakMb, megabytes)
  }
  const find = () => run('find', [join(home.path, 'sessions'), '-printf', '%s'], { stdio: 'ignore' })
  const [statusMs = 0, findMs = 0] = await medians(
    5,
    () => timed(status),
    () => timed(find),
  )
  return { statusMs, findMs, peakMb }
}
