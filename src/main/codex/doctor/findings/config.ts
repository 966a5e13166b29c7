import type { Finding } from '../../../../shared/codex/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { complaintIn } from '../../home/codex-cli.ts'
import { lineOfKey } from '../../home/config-lines.ts'
import type { Home } from '../../home/home.ts'
import { textOfFile } from '../../home/host-files.ts'
import type { CheckContext } from '../check-context.ts'
import { finding } from './finding.ts'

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
