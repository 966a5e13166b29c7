// What the findings of every kind are built from.
import { stat } from 'node:fs/promises'
import { type Finding, type FindingKind, PATHS_LIMIT, type Remedy } from '../../../../shared/codex/findings.ts'
import { size } from '../../../../shared/words/figures.ts'
import type { Size } from '../../index/folder-sizes.ts'
import type { CheckContext } from '../check-context.ts'
import { setAsideCommand } from '../shell-commands.ts'

export const AFTER_NEW_INDEX =
  'Codex then indexes your conversations again, and Tender puts back their names, and the pins and sections of which it has a copy.'

type Parts = Pick<Finding, 'severity' | 'summary' | 'advice'> & Partial<Omit<Finding, 'kind' | 'fixable'>>

/** Completes a finding. It counts its `paths`, unless it is given a count. */
export function finding(kind: FindingKind, parts: Parts): Finding {
  const { paths = [], remedy = { kind: 'none' } } = parts
  const defaults = { id: kind, count: Math.max(1, paths.length), conversations: [] }
  const command = remedy.kind === 'command' ? remedy.command : (parts.command ?? null)
  const fixable = remedy.kind === 'automatic'
  return { ...defaults, ...parts, kind, paths: paths.slice(0, PATHS_LIMIT), remedy, command, fixable }
}

/** `what` completes "Tender could not check". */
export function unchecked(what: string, cause: string): Finding {
  return finding('unchecked', {
    id: `unchecked:${what}`,
    severity: 'warning',
    summary: `Tender could not check ${what}. ${cause}`,
    advice: 'Nothing was changed. Check again once the cause is gone.',
  })
}

/** The command that moves `files`, which share a folder, into `db-backups`, and who has the first one open. */
export async function setAsideRemedy(
  { home, syntax, holdersOf }: CheckContext,
  files: string[],
): Promise<Extract<Remedy, { kind: 'command' }>> {
  const { host } = home
  const [first = ''] = files
  // The file's own date names the folder, so that the command is the same from check to check.
  const { mtime } = await stat(host.outsidePath(first))
  const name = `${host.path.parse(first).name}-${mtime.toISOString().replace(/[-:.]/g, '')}`
  const folder = host.path.dirname(first) === home.logFolder ? home.logFolder : home.sqliteHome
  const backup = host.path.join(folder, 'db-backups', name)
  const command = setAsideCommand(files, backup, syntax, host.path)
  return { kind: 'command', label: 'Set aside…', command, file: first, holders: await holdersOf(first) }
}

export function sizeText({ bytes, isPartial }: Size): string {
  return `${isPartial ? 'at least ' : ''}${size(bytes)}`
}

export function pathsOf(files: { path: string }[]): string[] {
  return files.map(({ path }) => path)
}
