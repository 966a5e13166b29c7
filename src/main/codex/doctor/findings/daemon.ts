import * as z from 'zod'
import type { Finding } from '../../../../shared/codex/findings.ts'
import { closeFirst } from '../../../../shared/codex/words/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { parseJson } from '../../index/json-lines.ts'
import { pathsInFolder, textOfFile } from '../../home/host-files.ts'
import type { CheckContext } from '../check-context.ts'
import { codexCommandLine } from '../shell-commands.ts'
import { finding, setAsideRemedy } from './finding.ts'

const pidFileSchema = z.object({ pid: z.number() })

const WITHOUT_DAEMON =
  '"tender codex" and Codex panes run without the daemon, unless you have turned it on in Settings.'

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
