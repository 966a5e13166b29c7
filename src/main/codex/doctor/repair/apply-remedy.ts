import type { Finding } from '../../../../shared/codex/findings.ts'
import { complaintIn, tryCodex } from '../../home/codex-cli.ts'
import type { Home } from '../../home/home.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import { checkHome } from '../check-home.ts'
import type { MendOptions } from './mend-home.ts'

/**
 * Applies an `ask-first` remedy. Call it only on the user's word. It does nothing if the finding has gone since they
 * were shown it, as when they have signed in again meanwhile. Gives what is left, and rejects in Codex's words.
 */
export async function applyRemedy(
  recovery: Recovery,
  home: Home,
  finding: Pick<Finding, 'id'>,
  { signal, shell, nameOfPane, onProgress }: MendOptions = {},
): Promise<Finding[]> {
  const check = (): Promise<Finding[]> => {
    onProgress?.({ step: 'checking' })
    return checkHome(recovery, home, { depth: 'full', shell, nameOfPane, signal })
  }
  const findings = await check()
  const remedy = findings.find(({ id }) => id === finding.id)?.remedy
  if (!remedy) return findings
  if (remedy.kind !== 'ask-first') throw new Error(`The remedy for ${finding.id} is not one that asks first.`)

  onProgress?.({ step: 'signing-out' })
  const codex = await tryCodex(recovery.run.children, home, await recovery.findCodex(home))
  signal?.throwIfAborted()
  const result = await codex.run(['logout'])
  if (result.code !== 0) throw new Error(`Codex did not sign out. ${complaintIn(result)}`)
  return check()
}
