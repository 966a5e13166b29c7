// The findings about room on the disk: too little of it, and what takes it up in a home and is not history.
import { readdir } from 'node:fs/promises'
import type { Finding, Severity } from '../../../../shared/codex/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { size } from '../../../../shared/words/figures.ts'
import { spaceIn } from '../../../storage/disk-space.ts'
import type { Home } from '../../home/home.ts'
import { pathsInFolder } from '../../home/host-files.ts'
import { databasesOf } from '../../index/databases.ts'
import { HISTORY_FOLDERS } from '../../index/history.ts'
import { backupFolders } from '../../index/home-contents.ts'
import { FULL_DISK_BYTES } from '../../index/verdict.ts'
import type { CheckContext } from '../check-context.ts'
import { deleteCommand } from '../shell-commands.ts'
import { finding, pathsOf, sizeText } from './finding.ts'

/** A disk is nearly full below both: a day of work can write this much. */
const NEARLY_FULL_BYTES = 100e6
const NEARLY_FULL_SHARE = 0.02

const LARGEST_NAMED = 3

/** Plugins, skills and caches together come to some hundreds of megabytes. */
const BULK_BYTES = 1e9

const HISTORY = [...HISTORY_FOLDERS, 'history.jsonl', 'session_index.jsonl']

type BulkKind = 'clones' | 'text-log' | 'backups' | 'unknown'

const KINDS: Record<BulkKind, { severity: Severity; what: string; advice: string }> = {
  clones: {
    severity: 'warning',
    what: 'clones that interrupted upgrades of plugin marketplaces have left behind',
    advice: 'Nothing uses these clones. Quit Codex, then delete them with the command. Installed plugins stay.',
  },
  'text-log': {
    severity: 'warning',
    what: "Codex's diagnostic log",
    advice: 'Quit Codex, which keeps the file open, then delete it with the command.',
  },
  backups: {
    severity: 'info',
    what: 'databases that were set aside',
    advice:
      'Codex does not read these databases. The command deletes them, and any names, pins or goals that only they hold.',
  },
  unknown: {
    severity: 'info',
    what: 'files that are not history',
    advice: 'Tender cannot tell whether you need these files, so look before you delete any.',
  },
}

export interface Space {
  folder: string
  freeBytes: number
  state: 'full' | 'nearly-full' | 'enough'
}

/** Of the disks that hold the index, the conversations and the home, the one with the least room. */
export async function leastSpace({ host, path, sqliteHome }: Home): Promise<Space | null> {
  const spaces: Space[] = []
  for (const folder of new Set([path, sqliteHome, host.path.join(path, 'sessions')])) {
    const disk = await spaceIn(host.outsidePath(folder))
    if (!disk) continue
    const { freeBytes, totalBytes } = disk
    const isLow = freeBytes < Math.min(NEARLY_FULL_BYTES, totalBytes * NEARLY_FULL_SHARE)
    spaces.push({ folder, freeBytes, state: freeBytes < FULL_DISK_BYTES ? 'full' : isLow ? 'nearly-full' : 'enough' })
  }
  return spaces.sort((a, b) => a.freeBytes - b.freeBytes)[0] ?? null
}

export async function checkDiskSpace(home: Home): Promise<Finding | null> {
  const space = await leastSpace(home)
  if (space === null || space.state === 'enough') return null
  const { folder, freeBytes, state } = space
  const paths = await pathsInFolder(home, folder)
  const sizes = await home.reader.measure(paths.map((path) => home.host.outsidePath(path)))
  const entries = sizes.map((measured, at) => ({ path: paths[at] ?? '', ...measured }))
  const largest = entries.sort((a, b) => b.bytes - a.bytes).slice(0, LARGEST_NAMED)
  const list = largest.map((entry) => `${entry.path} (${sizeText(entry)})`).join(', ')
  return finding('disk-full', {
    severity: state === 'full' ? 'error' : 'warning',
    summary:
      state === 'full' ? lackOfSpace(folder, freeBytes) : `The disk of ${folder} has only ${size(freeBytes)} free.`,
    advice:
      'What Codex has saved is safe. On a full disk it still answers, but saves nothing new, and may call its ' +
      `database damaged. Free some space.${list && ` The largest here: ${list}.`}`,
    count: 1,
    paths: pathsOf(largest),
  })
}

export function lackOfSpace(folder: string, freeBytes: number): string {
  return `No space is left on the disk of ${folder}: only ${size(freeBytes)} is free.`
}

export async function checkBulk({ home, syntax }: CheckContext): Promise<Finding[]> {
  if (!home.exists) return []
  const { host, reader } = home
  const inHome = (...names: string[]): string => host.path.join(home.path, ...names)
  // These come first, so that the time for measuring goes to them.
  const knownPaths = new Map<string, BulkKind>([
    [inHome('.tmp', 'marketplaces', '.staging'), 'clones'],
    [host.path.join(home.logFolder ?? inHome('log'), 'codex-tui.log'), 'text-log'],
    ...backupFolders(home).map((folder) => [folder, 'backups'] as const),
  ])
  const known = [...knownPaths.keys()]
  const others = (await readdir(host.outsidePath(home.path))).map((name) => inHome(name))
  // Codex's own databases are history, but for its log, which has a finding of its own.
  const databases = (await databasesOf(home)).flatMap(({ path }) => [path, `${path}-wal`])
  const history = await Promise.all(HISTORY.map((name) => reader.realPath(inHome(name))))
  const outside = (paths: string[]): string[] => paths.map((path) => host.outsidePath(path))
  const sizes = [
    ...(await reader.measure(outside(known))),
    ...(await reader.measure(outside(others), { except: outside([...known, ...databases, ...history]) })),
  ]
  return [...known, ...others].flatMap((path, at) => {
    const [kind, measured] = [(at < known.length && knownPaths.get(path)) || 'unknown', sizes[at]]
    // Clones of many small files reach the limit of the walk before that of the size.
    if (!measured || (measured.bytes < BULK_BYTES && !(kind === 'clones' && measured.isPartial))) return []
    const { severity, what, advice } = KINDS[kind]
    return finding('bulk', {
      id: `bulk:${path}`,
      severity,
      summary: `${path} holds ${sizeText(measured)} of ${what}.`,
      advice: `${SAFE} ${advice}`,
      paths: [path],
      command: kind === 'unknown' ? null : deleteCommand(path, syntax),
    })
  })
}
