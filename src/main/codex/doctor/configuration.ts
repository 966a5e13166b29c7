import { readFile } from 'node:fs/promises'
import type { Finding } from '../../../shared/codex/findings.ts'
import { brokenSignIn, rejectedConfig } from '../../../shared/codex/words/findings-setup.ts'
import { lineOfKey } from '../home/config-lines.ts'
import type { Home } from '../home/home.ts'
import { sizeOf } from '../home/host-files.ts'
import { complaintIn } from '../home/codex-cli.ts'
import type { Look } from './look.ts'
import { codexCommandLine } from './shell-commands.ts'

/** A ChatGPT sign-in has three tokens, each longer than this. So its size tells, and the file need not be read. */
const SMALLEST_SIGN_IN_BYTES = 100

/**
 * Checks that the config parses, and that Codex accepts it. Valid TOML may still be no valid configuration, which only
 * Codex can tell.
 */
export async function checkConfig({ home, codex }: Look): Promise<Finding[]> {
  const own = home.host.path.join(home.path, 'config.toml')
  const problem = home.configProblem
  if (codex === null) return problem ? [rejectedConfig(problem, fileNamedIn(problem) ?? own)] : []
  const result = await codex.run(['features', 'list'])
  if (result.code === 0) return []
  const complaint = complaintIn(result)
  if (result.timedOut || !/config|\.toml|provider/i.test(complaint)) throw new Error(complaint)
  const named = fileNamedIn(complaint)
  const line = named ? null : await lineOf(home, own, complaint.replace('Model provider `…`', '`model_provider`'))
  return [rejectedConfig(line ? `${own}, line ${line}: ${complaint}` : complaint, named ?? own)]
}

function fileNamedIn(complaint: string): string | undefined {
  return /((?:\/|[A-Za-z]:\\)[^:]*\.toml)(:|, line )\d+/.exec(complaint)?.[1]
}

/** Finds the line of the config that Codex complains of. New Codex names a key or a value, and no line. */
async function lineOf({ host }: Home, path: string, words: string): Promise<number | null> {
  const name = /.*`([\w."'-]+)(?:`| = )/s.exec(words)?.[1]
  return name ? lineOfKey(await readFile(host.outsidePath(path), 'utf8').catch(() => ''), name) : null
}

export async function checkSignIn({ home, codex, settings, syntax }: Look): Promise<Finding[]> {
  if (codex === null) return []
  const path = home.host.path.join(home.path, 'auth.json')
  const [result, bytes] = await Promise.all([codex.run(['login', 'status']), sizeOf(home, path)])
  // 2 is the status for a command that this Codex does not know.
  if (result.timedOut || result.code === 2) throw new Error(complaintIn(result))
  const isHollow =
    result.stderr.includes('Logged in using ChatGPT') &&
    settings.signInIsFile &&
    (bytes ?? Infinity) < SMALLEST_SIGN_IN_BYTES
  if (!isHollow && !result.stderr.includes('Error checking login status')) return []
  const command = codexCommandLine(home.path, codex.executable, ['logout'], syntax)
  return [brokenSignIn(isHollow ? null : complaintIn(result), path, command)]
}
