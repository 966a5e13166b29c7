import * as z from 'zod'
import { plainPath } from '../../../shared/paths.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import { CodexError } from './failure.ts'
import { statOf } from './host-files.ts'

export const buildSchema = z.object({ hostId: z.string(), executable: z.string(), fingerprint: z.string() })

/** One installed Codex. */
export type Build = z.infer<typeof buildSchema>

export interface CodexSearch {
  /** The path in the settings. */
  setting: string | null
  /** A copy installed beside Tender. */
  beside: string | null
}

/** Finds the Codex to run, and never passes over one that the user named. The setting and the copy are local paths. */
export async function findCodex(host: Host, env: Environment, { setting, beside }: CodexSearch): Promise<string> {
  const isLocal = host.id === 'local'
  const named = env.TENDER_CODEX || (isLocal ? setting : null)
  const found = named
    ? await host.which(named, env)
    : ((await host.which('codex', env)) ?? (isLocal && beside ? await host.which(beside, env) : null))
  // Node cannot run a script whose path is marked as a long one.
  if (found) return plainPath(host.path.resolve(found))
  const source = env.TENDER_CODEX ? 'TENDER_CODEX' : 'The setting for the Codex executable'
  throw new CodexError(
    'codex-missing',
    named ? `${source} names ${named}, which is not an executable file.` : 'There is no codex on the PATH.',
  )
}

export async function buildOf(host: Host, executable: string): Promise<Build> {
  return { hostId: host.id, executable, fingerprint: await fingerprintOf(host, executable) }
}

/** Changes when Codex is upgraded. Asking it for its version would cost a process at every start. */
export async function fingerprintOf(host: Host, executable: string): Promise<string> {
  const path = await host.realPath(executable).catch(() => null)
  const found = path === null ? null : await statOf({ host }, path).catch(() => null)
  return [executable, found?.size, found?.ctimeMs].join(':')
}
