// The findings about what Codex needs in order to start: its executable, its sign-in and its configuration.
import type { Finding } from '../../../../shared/codex/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { complaintIn } from '../../home/codex-cli.ts'
import { sizeOf, textOfFile } from '../../home/host-files.ts'
import type { CheckContext } from '../check-context.ts'
import { codexCommandLine } from '../shell-commands.ts'
import { finding } from './finding.ts'
import { lineOfKey } from '../../home/config-file.ts'
import type { Home } from '../../home/home.ts'
import type { Failure } from '../../../../shared/codex/start-failures.ts'

/** A ChatGPT sign-in has three tokens, each longer than this. So its size tells, and the file need not be read. */
const SMALLEST_SIGN_IN_BYTES = 100

export function brokenCodex({ kind, detail, paths }: Failure): Finding {
  return finding('codex-broken', {
    severity: 'error',
    summary: `${kind === 'codex-missing' ? 'Codex was not found.' : 'Codex does not start.'} ${detail}`,
    advice: `${SAFE} Install it again, as with "npm install -g @openai/codex", or choose another in Settings or with TENDER_CODEX.`,
    paths,
  })
}

export async function checkSignIn({ home, codex, settings, syntax }: CheckContext): Promise<Finding | null> {
  if (codex === null) return null
  const path = home.host.path.join(home.path, 'auth.json')
  const [result, bytes] = await Promise.all([codex.run(['login', 'status']), sizeOf(home, path)])
  // 2 is the status for a command that this Codex does not know.
  if (result.timedOut || result.code === 2) throw new Error(complaintIn(result))
  const isEmpty =
    result.stderr.includes('Logged in using ChatGPT') &&
    settings.signInIsFile &&
    (bytes ?? Infinity) < SMALLEST_SIGN_IN_BYTES
  if (!isEmpty && !result.stderr.includes('Error checking login status')) return null
  const command = codexCommandLine(home.path, codex.executable, ['logout'], syntax)
  return finding('auth', {
    severity: 'error',
    summary: isEmpty
      ? "Codex's saved sign-in is empty."
      : `Codex cannot read its saved sign-in. ${complaintIn(result)}`,
    advice: `${SAFE} Sign out, and then sign in again.`,
    paths: [path],
    command,
    remedy: {
      kind: 'ask-first',
      action: 'sign-out',
      label: 'Sign out…',
      consequence: `Codex deletes ${path}, with any API key in it, and you sign in again. Conversations and settings stay.`,
    },
  })
}

/**
 * Checks that the config parses, and that Codex accepts it. Valid TOML may still be no valid configuration, which only
 * Codex can tell.
 */
export async function checkConfig({ home, codex }: CheckContext): Promise<Finding | null> {
  const own = home.host.path.join(home.path, 'config.toml')
  const problem = home.configProblem
  if (codex === null) return problem ? rejectedConfig(problem, fileNamedIn(problem) ?? own) : null
  const result = await codex.run(['features', 'list'])
  if (result.code === 0) return null
  const complaint = complaintIn(result)
  if (result.timedOut || !/config|\.toml|provider/i.test(complaint)) throw new Error(complaint)
  const named = fileNamedIn(complaint)
  const line = named ? null : await lineOf(home, own, complaint.replace('Model provider `…`', '`model_provider`'))
  return rejectedConfig(line ? `${own}, line ${line}: ${complaint}` : complaint, named ?? own)
}

function fileNamedIn(complaint: string): string | undefined {
  return /((?:\/|[A-Za-z]:\\)[^:]*\.toml)(:|, line )\d+/.exec(complaint)?.[1]
}

/** Finds the line of the config that Codex complains of. New Codex names a key or a value, and no line. */
async function lineOf(home: Home, path: string, words: string): Promise<number | null> {
  const name = /.*`([\w."'-]+)(?:`| = )/s.exec(words)?.[1]
  return name ? lineOfKey(await textOfFile(home, path), name) : null
}

function rejectedConfig(complaint: string, path: string): Finding {
  return finding('config', {
    severity: 'error',
    summary: `Codex cannot use its configuration. ${complaint}`,
    advice: `${SAFE} Codex does not start in a terminal until that is corrected.`,
    paths: [path],
  })
}
