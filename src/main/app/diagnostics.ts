import type { AppState } from '../../shared/app-state.ts'
import type { IndexStatus } from '../../shared/codex/index-status.ts'
import { codexBannerIn, codexCardIn } from '../../shared/codex/panes.ts'
import type { PaneView } from '../../shared/panes.ts'
import { isWithin } from '../../shared/paths.ts'

/**
 * A report for a bug tracker. It is built from a list of fields that are known to be safe, so no token or conversation
 * can be in it: nothing that Codex or a pane printed, no command, no name, no setting's text, no variable.
 */
export function diagnostics(state: AppState, versions: Record<string, string | undefined>, userHome: string): string {
  const anonymous = (path: string): string => (isWithin(path, userHome) ? `~${path.slice(userHome.length)}` : path)
  const describe = (index: IndexStatus): object => ({
    home: anonymous(index.home),
    database: index.verdict.database && anonymous(index.verdict.database),
    state: index.verdict.state,
    leaseExpiresAt: 'leaseExpiresAt' in index.verdict ? new Date(index.verdict.leaseExpiresAt) : null,
    phase: index.phase,
    progress: index.progress,
    supervisor: index.supervisor?.liveness.kind ?? null,
    failure: index.failure?.kind ?? null,
    configIsBroken: index.configProblem !== null,
    findings: state.checks.find(({ key }) => key === index.key)?.findings?.map(({ kind, count }) => ({ kind, count })),
    backups: index.backups.length,
    timeline: index.timeline.map(({ at, text }) => `${new Date(at).toJSON()} ${text}`),
  })
  const report = {
    at: new Date(),
    versions,
    sharedDaemon: state.settings.sharedDaemon,
    homes: state.homes.map(({ kind, index, failure }) => ({
      kind,
      failure: failure?.kind,
      ...(index && describe(index)),
    })),
    panes: state.panes.map(describePane),
    tasks: state.tasks.map(({ lifecycle, health }) => ({ lifecycle, health: health?.state })),
    leftovers: state.leftovers.map(({ kind }) => kind),
  }
  return JSON.stringify(report, null, 2)
}

function describePane({ spec, phase, banners }: PaneView): object {
  const card = codexCardIn(phase) ?? phase
  return {
    kind: spec.kind === 'agent' ? spec.agent : spec.kind,
    phase: card.kind,
    exit: card.kind === 'exited' ? card.exit : undefined,
    failure: card.kind === 'failed' ? card.failure.kind : undefined,
    banners: banners
      .map((banner) => codexBannerIn(banner) ?? banner)
      .map((banner) => (banner.kind === 'failure' ? banner.failure.kind : banner.kind)),
  }
}
