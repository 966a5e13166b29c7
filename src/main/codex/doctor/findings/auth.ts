import type { Finding } from '../../../../shared/codex/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { complaintIn } from '../../home/codex-cli.ts'
import { sizeOf } from '../../home/host-files.ts'
import type { CheckContext } from '../check-context.ts'
import { codexCommandLine } from '../shell-commands.ts'
import { finding } from './finding.ts'

/** A ChatGPT sign-in has three tokens, each longer than this. So its size tells, and the file need not be read. */
const SMALLEST_SIGN_IN_BYTES = 100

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
