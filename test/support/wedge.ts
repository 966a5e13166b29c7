import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { run, start } from './child.ts'
import type { CodexHome } from './codex-home.ts'
import { ageLease, backfillRow, threadCount } from './codex-index.ts'
import { type Codex, currentCodex } from './codex-versions.ts'
import { until } from './until.ts'

/** Codex saves its watermark after this many files. */
export const CHECKPOINT_FILES = 200

export interface WedgeOptions {
  codex?: Codex
  /** Without it the lease keeps its full 15 minutes. Zero or less makes it stale. */
  leaseSecondsLeft?: number
  /** How many conversations are indexed before the kill: by default the first checkpoint's, or half of fewer. */
  after?: number
}

/** Lets real Codex index the whole home. */
export async function makeReady(home: CodexHome, { codex = currentCodex } = {}): Promise<void> {
  const { code, stderr } = await run(codex.binary, ['app-server'], { env: home.env, cwd: home.project })
  if (code !== 0 || backfillRow(home)?.status !== 'complete') throw new Error(`Codex did not index: ${stderr}`)
}

/** Kills real Codex while it indexes a home, at an exact place. A watermark needs 200 conversations or more. */
export async function wedge(home: CodexHome, options: WedgeOptions = {}): Promise<void> {
  const total = home.conversations.length
  const { codex = currentCodex, leaseSecondsLeft } = options
  const { after = total >= CHECKPOINT_FILES ? CHECKPOINT_FILES : Math.ceil(total / 2) } = options
  const removeObstacle = obstructIndexing(home, after)
  const indexer = start(codex.binary, ['app-server'], { env: home.env, cwd: home.project })
  const checkpoint = home.conversations[after - (after % CHECKPOINT_FILES) - 1]
  const arrived = () => {
    if (indexer.process.exitCode !== null) throw new Error(`Codex ended by itself: ${indexer.output.stderr}`)
    const row = backfillRow(home)
    const saved = checkpoint === undefined || row?.last_watermark?.includes(checkpoint.id)
    return row?.status === 'running' && saved && threadCount(home) >= after
  }
  try {
    await until(arrived, { timeoutMs: 45_000 + after * 100 })
  } finally {
    indexer.process.kill('SIGKILL')
    await indexer.ended
    removeObstacle()
  }
  if (leaseSecondsLeft !== undefined) ageLease(home, leaseSecondsLeft)
}

/**
 * Holds any indexer up after `after` conversations, with a compressed file of half a billion blank lines, on which
 * Codex keeps a core busy for most of a minute. Returns the function that removes it. Current Codex then goes on
 * within a second or so, once through what it has buffered; the old one takes minutes.
 */
export function obstructIndexing(home: CodexHome, after: number): () => void {
  const previous = home.conversations[after - 1]?.path
  const path = previous
    ? previous.replace(/-4000-8000-(\d+)\.jsonl$/, '-4000-9000-$1.jsonl.zst')
    : join(home.path, 'sessions', '2024', 'rollout-2024-01-01T00-00-00-00000000-0000-4000-9000-000000000000.jsonl.zst')
  mkdirSync(dirname(path), { recursive: true })
  const frame = zstdCompressSync(Buffer.alloc(2 ** 10, '\n'))
  writeFileSync(path, Buffer.alloc(frame.length * 2 ** 19, frame))
  return () => {
    // Codex has the file open, so it is emptied first.
    writeFileSync(path, '')
    rmSync(path)
  }
}
