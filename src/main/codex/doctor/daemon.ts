import { readdir, readFile } from 'node:fs/promises'
import * as z from 'zod'
import type { Finding } from '../../../shared/codex/findings.ts'
import { brokenDaemonFiles, frozenDaemon } from '../../../shared/codex/words/findings-setup.ts'
import { type Look, setAside } from './look.ts'
import { codexCommandLine } from './shell-commands.ts'

const recordSchema = z.object({ pid: z.number() })

/**
 * Checks that the shared daemon is not frozen, and that its record can be read. A typed `codex` goes through a shared
 * daemon, where the version has one.
 */
export async function checkDaemon(look: Look): Promise<Finding[]> {
  const { home, codex, generation, syntax } = look
  if (generation === 'old') return []
  const { host } = home
  const folder = host.path.join(home.path, 'app-server-daemon')
  const names = await readdir(host.outsidePath(folder)).catch((): string[] => [])
  const records = names.filter((name) => name.endsWith('.pid')).map((name) => host.path.join(folder, name))
  const texts = await Promise.all(records.map((path) => readFile(host.outsidePath(path), 'utf8').catch(() => '')))
  const broken = records.filter((_, at) => isBroken(texts[at] ?? ''))
  if (broken.length > 0) return [brokenDaemonFiles(broken, await setAside(look, broken))]

  if (codex === null || records.length === 0) return []
  // A daemon that has died refuses the connection, and Codex then starts another.
  const { stderr } = await codex.run(['app-server', 'daemon', 'version'])
  if (!stderr.includes('timed out probing')) return []
  return [
    frozenDaemon(records, codexCommandLine(home.path, codex.executable, ['app-server', 'daemon', 'stop'], syntax)),
  ]
}

/** Whether a PID file is damaged. An empty file is one that a starting daemon has reserved. */
function isBroken(text: string): boolean {
  try {
    return text.trim() !== '' && !recordSchema.safeParse(JSON.parse(text)).success
  } catch {
    return true
  }
}
