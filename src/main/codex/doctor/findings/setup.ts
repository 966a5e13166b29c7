// The findings about what Codex needs in order to start: its executable, sign-in, configuration and daemon.
import * as z from 'zod'
import type { Finding } from '../../../../shared/codex/findings.ts'
import type { Failure } from '../../../../shared/codex/start-failures.ts'
import { closeFirst } from '../../../../shared/codex/words/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { parseJson } from '../../../storage/json-lines.ts'
import { complaintIn } from '../../home/codex-cli.ts'
import { lineOfKey } from '../../home/config-file.ts'
import type { Home } from '../../home/home.ts'
import { pathsInFolder, sizeOf, textOfFile } from '../../home/host-files.ts'
import type { CheckContext } from '../check-context.ts'
import { codexCommandLine } from '../shell-commands.ts'
import { finding, setAsideRemedy } from './finding.ts'

/** A ChatGPT sign-in has three tokens, each longer than this. So its size tells, and the file need not be read. */
const SMALLEST_SIGN_IN_BYTES = 100

const pidFileSchema = z.object({ pid: z.number() })

const WITHOUT_DAEMON =
  '"tender codex" and Codex panes run without the daemon, unless you have turned it on in Settings.'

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

/** Checks that the config parses, and asks Codex whether it is valid: valid TOML need not be a valid config. */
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

/** Checks that the shared daemon, which a typed `codex` goes through, is not frozen, and that its PID files can be read. */
export async function checkDaemon(context: CheckContext): Promise<Finding | null> {
  const { home, codex, generation, syntax } = context
  if (generation === 'old') return null
  const inFolder = await pathsInFolder(home, home.host.path.join(home.path, 'app-server-daemon'))
  const pidFiles = inFolder.filter((path) => path.endsWith('.pid'))
  const texts = await Promise.all(pidFiles.map((path) => textOfFile(home, path)))
  // An empty file is one that a starting daemon has reserved.
  const broken = pidFiles.filter((_, at) => texts[at]?.trim() && !parseJson(texts[at], pidFileSchema))
  if (broken.length > 0) return brokenPidFiles(context, broken)

  if (codex === null || pidFiles.length === 0) return null
  // A daemon that has died refuses the connection, and Codex then starts another.
  const { stderr } = await codex.run(['app-server', 'daemon', 'version'])
  if (!stderr.includes('timed out probing')) return null
  const command = codexCommandLine(home.path, codex.executable, ['app-server', 'daemon', 'stop'], syntax)
  return finding('daemon', {
    severity: 'warning',
    summary: 'Codex\'s shared daemon runs and does not answer, so a typed "codex" cannot start.',
    advice: `${SAFE} The command has Codex stop it, which can take a minute and ends any turn that runs in it. ${WITHOUT_DAEMON}`,
    count: 1,
    paths: pidFiles,
    remedy: { kind: 'command', label: 'Stop the daemon…', command, holders: [] },
  })
}

async function brokenPidFiles(context: CheckContext, paths: string[]): Promise<Finding> {
  const remedy = await setAsideRemedy(context, paths)
  return finding('daemon', {
    severity: 'warning',
    summary:
      'The record of Codex\'s shared daemon is damaged, so a typed "codex" exits with "invalid pid file contents".',
    advice: `${SAFE} ${closeFirst(remedy.holders)}The command moves the record into db-backups, and Codex makes a new one. ${WITHOUT_DAEMON}`,
    paths,
    remedy,
  })
}
