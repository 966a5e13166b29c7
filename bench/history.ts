import { appendFileSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { connect } from '../test/codex/stand-by/fixtures/codex-client.ts'
import { run } from '../test/support/child.ts'
import { type CodexHome, codexHome } from '../test/support/codex-home.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { openTestRecovery } from '../test/support/recovery.ts'
import { TENDER, tender, tenderEnv } from '../test/support/tender.ts'
import { makeReady } from '../test/support/wedge.ts'
import { type Corpus, newCorpus } from './history-corpus.ts'
import { keysToResults } from './history-keys.ts'
import { inTurns, largest, type Measurement, percentile, size, time, timed } from './measurement.ts'
import { tenderWithPeak } from './peak-memory.ts'

/** The variable is for tuning on a smaller history, at which the targets mean little. */
const CONVERSATIONS = Number(process.env.TENDER_TEST_CONVERSATIONS ?? 20_000)
const MEMORY_LIMIT_MB = 300

/** The ranks of the words that are searched for, from the commonest to one that few conversations have. */
const RANKS = [0, 100, CONVERSATIONS / 20, CONVERSATIONS, CONVERSATIONS * 5]

/** Prints the length of each read of a conversation's file. Worker threads load it too. */
const PRINT_READS = `data:text/javascript,import fs from 'node:fs'; const { readSync } = fs; fs.readSync = (fd, ...rest) => {
  const length = readSync(fd, ...rest); if (fs.readlinkSync('/proc/self/fd/' + fd).endsWith('.jsonl')) fs.writeSync(2, length + ' ');
  return length }`

export async function benchHistory(): Promise<Measurement[]> {
  const [home, corpus] = [codexHome(), newCorpus()]
  const env = tenderEnv(home)
  const data = env.TENDER_DATA_DIR ?? ''
  const files = corpus.write(home.path, CONVERSATIONS / 10)
  const small = await firstIndexing(env)
  files.push(...corpus.write(home.path, CONVERSATIONS - files.length))
  // Or else the first to run would share the disk with the writing of the files.
  await run('sync', [])
  const codexMs = await timed(() => makeReady(home))
  const large = await firstIndexing(env)
  const indexBytes = readdirSync(data).reduce((sum, name) => sum + statSync(join(data, name)).size, 0)

  const words = RANKS.map(corpus.word)
  const threadSearch = { name: "Codex's `thread/search`", samples: await codexSearches(home, words) }
  const commandMs: number[] = []
  for (const word of words) commandMs.push(await timed(() => search(env, word)))
  const named = (count: number) => `${count.toLocaleString('en-US')} conversations`
  const tenth = (samples: number[]) => ({ name: named(CONVERSATIONS / 10), samples })
  return [
    {
      name: `First indexing of ${named(CONVERSATIONS)} (${size(corpus.bytes.all / 1e6)})`,
      samples: large.ms,
      reference: { name: "Codex's own", samples: [codexMs] },
      format: time,
      target: { atMost: 1 },
    },
    {
      name: 'The same, as the conversations grow tenfold',
      samples: large.ms,
      reference: tenth(small.ms),
      format: time,
      target: { atMost: 12 },
    },
    {
      name: 'Its peak memory',
      samples: large.peaksMb,
      reference: { name: 'the limit', samples: [MEMORY_LIMIT_MB] },
      format: size,
      statistic: largest,
      target: { atMost: 1 },
    },
    {
      name: 'That memory, as the conversations grow tenfold',
      samples: large.peaksMb,
      reference: tenth(small.peaksMb),
      format: size,
      target: { atMost: 1.1 },
    },
    {
      name: "The history's index",
      samples: [indexBytes / 1e6],
      reference: { name: 'the files', samples: [corpus.bytes.all / 1e6] },
      format: size,
      target: { atMost: 0.3 },
    },
    {
      name: '`tender history search`, with nothing new',
      samples: commandMs,
      reference: threadSearch,
      format: time,
      target: { atMost: 1 },
    },
    await newTurn(env, corpus, files),
    {
      name: 'A key to the results in the view, p95',
      samples: await keysToResults(env, home.project, [
        'the file is not in',
        'upload retry failed',
        `src/${words[1]}`,
        ...words.slice(2),
        '上传',
      ]),
      reference: { ...threadSearch, samples: [percentile(threadSearch.samples, 0.5)] },
      format: time,
      statistic: (samples) => percentile(samples, 0.95),
      target: { atMost: 0.1 },
    },
  ]
}

async function search(env: Env, word: string): Promise<void> {
  const { code, stdout, stderr } = await tender(['history', 'search', word, '--json'], env)
  if (code !== 0 || stderr || JSON.parse(stdout).length === 0) throw new Error(`Tender did not find ${word}. ${stderr}`)
}

async function firstIndexing(env: Env): Promise<{ ms: number[]; peaksMb: number[] }> {
  const peaksMb: number[] = []
  const [ms = []] = await inTurns(3, () => {
    rmSync(join(env.TENDER_DATA_DIR ?? '', 'history.sqlite'), { force: true })
    return timed(async () => {
      const { code, stderr, peakMb } = await tenderWithPeak(['history', 'search'], env)
      if (code !== 0) throw new Error(`Tender did not index: ${stderr}`)
      peaksMb.push(peakMb)
    })
  })
  return { ms, peaksMb }
}

async function codexSearches(home: CodexHome, words: string[]): Promise<number[]> {
  const command = { file: currentCodex.executable, args: ['app-server'], cwd: home.project, env: home.env }
  const client = await connect((await openTestRecovery()).run, command)
  const samples: number[] = []
  for (const searchTerm of words) {
    const find = async () => {
      const { data } = await client.call('thread/search', { searchTerm, limit: 20 })
      if (data.length === 0) throw new Error(`Codex did not find ${searchTerm}.`)
    }
    samples.push(await timed(find))
  }
  await client.exit()
  return samples
}

/** A turn is added to the longest conversation. */
async function newTurn(env: Env, corpus: Corpus, files: string[]): Promise<Measurement> {
  const [longest] = files.map((file) => ({ file, bytes: statSync(file).size })).sort((a, b) => b.bytes - a.bytes)
  const turn = Buffer.from(corpus.turn())
  appendFileSync(longest?.file ?? '', turn)
  const { stderr } = await run(process.execPath, ['--import', PRINT_READS, TENDER, 'history', 'search'], { env })
  const read = (stderr.match(/^[\d ]*/)?.[0].split(' ') ?? []).reduce((sum, length) => sum + Number(length), 0)
  if (read < turn.length) throw new Error(`The reads of the turn were not seen: ${stderr}`)
  return {
    name: `Read for a new turn, in a conversation of ${size((longest?.bytes ?? 0) / 1e6)}`,
    samples: [read],
    reference: { name: 'the turn', samples: [turn.length] },
    format: (bytes) => `${(bytes / 1000).toFixed(1)} kB`,
    target: { atMost: 1.1 },
  }
}
