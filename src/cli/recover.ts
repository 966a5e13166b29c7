import { inspectIndex } from '../main/codex/index/databases.ts'
import { claimantSettledSetup } from '../main/codex/recovery/claimant-log.ts'
import { type Finding, type FindingKind, needsAttention } from '../shared/codex/findings.ts'
import { recoveredText } from '../shared/codex/words/findings.ts'
import { type Context, EXIT, type HomeOptions, locateForCodex, openRecovery } from './context.ts'
import { findingsJson, findingsText } from './findings-report.ts'
import { printReport } from './hand-back.ts'
import { fixCommandFor, makeWhole, seeThrough, type SeeThroughOptions } from './mending.ts'
import { printEvent, printEvents, showProgress } from './progress-display.ts'
import { gaveUpText } from './status-report.ts'

/** With one of these, the index does not lead to every conversation. Any other finding is not the recovery's to mend. */
const NOT_WHOLE: FindingKind[] = ['missing-rows', 'stale-paths', 'damaged-database', 'index-not-ready']

export type RecoverOptions = HomeOptions & Pick<SeeThroughOptions, 'rebuild' | 'releaseLock'>

export async function recover(context: Context, options: RecoverOptions): Promise<number> {
  const { json } = options
  const recovery = await openRecovery(context)
  const home = await locateForCodex(recovery, options)
  await recovery.builds.confirm(home)
  const wasReady = (await inspectIndex(home)).state === 'ready'
  const { supervisor, handedBack } = await seeThrough(context, recovery, home, {
    ...options,
    show: json ? printEvents : showProgress,
    onHandBack: json ? (handBack, { status }) => printEvent('handed-back', status, { handBack }) : printReport,
  })
  if (!supervisor.isOpen || supervisor.status.verdict.state === 'unsupported') {
    const { status } = supervisor
    if (json) printEvent('gave-up', status)
    else console.error(gaveUpText(status))
    return EXIT.failed
  }

  const asksCodex = wasReady || !(await claimantSettledSetup(recovery.run, home))
  const { findings, mended, failed, labels, labelsAreBack } = await makeWhole(recovery, home, supervisor, asksCodex)
  // In a distro with nothing that reads SQLite, Codex's answer is all that there is to go by.
  const isWhole = supervisor.status.verdict.state === 'uninspectable' || !findings.some(showsGap)
  if (json) {
    const fields = { findings: findingsJson(findings), mended, notMended: failed, labels }
    printEvent(isWhole ? 'ready' : 'gave-up', supervisor.status, fields)
  } else {
    const problems = findings.filter(needsAttention)
    const lines = [recoveredText(home.sqliteHome, isWhole, problems.length)]
    if (problems.length > 0) lines.push(findingsText(problems, fixCommandFor(recovery, home, options.home)))
    if (isWhole) console.log(lines.join('\n\n'))
    else console.error(lines.join('\n\n'))
  }
  return isWhole && handedBack && labelsAreBack ? EXIT.success : EXIT.failed
}

function showsGap({ id, kind }: Finding): boolean {
  return NOT_WHOLE.includes(kind) || id === 'unchecked:the conversations'
}
