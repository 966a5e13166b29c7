import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from '../test/support/child.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { type Measurement, inTurns, time, timed } from './measurement.ts'
import { peakMemory, tenderWithPeak } from './peak-memory.ts'

const FILES_A_DAY = 200

export async function benchStatus(): Promise<Measurement[]> {
  const [small, large] = [await measure(40_000), await measure(160_000)]
  return [
    {
      name: '`tender status` on 160,000 files',
      samples: large.statusMs,
      reference: { name: '`find -printf %s`', samples: large.findMs },
      format: time,
      target: { atMost: 4 },
    },
    {
      name: 'The same, as the files grow fourfold',
      samples: large.statusMs,
      reference: { name: '40,000 files', samples: small.statusMs },
      format: time,
      target: { atMost: 4 },
    },
    await peakMemory('Its peak memory', large.peaksMb, large.env),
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
  const peaksMb: number[] = []
  const status = async () => {
    const { stdout, peakMb } = await tenderWithPeak(['status', '--json'], env)
    if (JSON.parse(stdout).progress.filesTotal !== files) throw new Error(`Not every file was counted: ${stdout}`)
    peaksMb.push(peakMb)
  }
  const find = () => run('find', [join(home.path, 'sessions'), '-printf', '%s'], { stdio: 'ignore' })
  const [statusMs = [], findMs = []] = await inTurns(
    5,
    () => timed(status),
    () => timed(find),
  )
  return { statusMs, findMs, peaksMb, env }
}
