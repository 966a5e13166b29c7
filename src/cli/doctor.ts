import { checkHome } from '../main/codex/doctor/check-home.ts'
import { LABELS_NOT_BACK, STAND_BY_NOT_BACK, withStandBysLeft } from '../main/codex/doctor/findings/not-put-back.ts'
import type { Home } from '../main/codex/home/home.ts'
import { copyLabels } from '../main/codex/labels/keep-labels.ts'
import type { Recovery } from '../main/codex/recovery/recovery.ts'
import { type Finding, needsAttention } from '../shared/codex/findings.ts'
import { type Context, EXIT, type HomeOptions, locateForCodex, logToStderr, openRecovery } from './context.ts'
import { findingsJson, findingsText } from './findings-report.ts'
import { printReport } from './hand-back.ts'
import { fixCommandFor, makeWhole, type Mending, seeThrough } from './mending.ts'
import { showProgress } from './progress-display.ts'
import { gaveUpText } from './status-report.ts'

export type DoctorOptions = HomeOptions & { fix?: boolean }

export async function doctor(context: Context, options: DoctorOptions): Promise<number> {
  const recovery = await openRecovery(context)
  const home = await locateForCodex(recovery, options)
  await recovery.builds.confirm(home)
  const mending = options.fix ? await fix(context, recovery, home) : null
  const findings = mending?.findings ?? (await check(recovery, home))

  if (options.json) {
    const done = mending && { mended: mending.mended, notMended: mending.failed, labels: mending.labels }
    console.log(JSON.stringify({ home: home.path, findings: findingsJson(findings), ...done }, null, 2))
  } else if (findings.length === 0) console.log(`Tender found nothing wrong in ${home.path}.`)
  else console.log(`In ${home.path}:\n\n${findingsText(findings, fixCommandFor(recovery, home, options.home))}`)
  return findings.some(needsAttention) ? EXIT.failed : EXIT.success
}

async function check(recovery: Recovery, home: Home): Promise<Finding[]> {
  const findings = await checkHome(recovery, home, { depth: 'full' })
  // A finding may have the user set the index aside, and only a copy made before that can bring its names back.
  await copyLabels(recovery.run, home)
  return withStandBysLeft(recovery.run, home, findings)
}

async function fix(context: Context, recovery: Recovery, home: Home): Promise<Mending> {
  const output = { show: showProgress, onHandBack: printReport }
  const { supervisor, handedBack } = await seeThrough(context, recovery, home, output)
  const { status } = supervisor
  // Damage has a finding of its own.
  if (status.failure && status.failure.kind !== 'damaged') logToStderr(gaveUpText(status))
  const mending = await makeWhole(recovery, home, supervisor)
  if (!handedBack) mending.findings.push(STAND_BY_NOT_BACK)
  if (supervisor.isOpen && !mending.labelsAreBack) mending.findings.push(LABELS_NOT_BACK)
  return mending
}
