import { type Banner, URGENCIES, type Urgency } from './panes.ts'

/** The one banner that a pane shows. The next comes up once that has been dealt with. */
export function mostUrgentBanner(banners: Banner[]): Banner | undefined {
  return banners.toSorted((a, b) => URGENCIES.indexOf(urgencyOf(a)) - URGENCIES.indexOf(urgencyOf(b)))[0]
}

function urgencyOf(banner: Banner): Urgency {
  if (banner.kind === 'agent') return banner.urgency
  return banner.kind === 'set-up-failed' ? 'blocking' : 'dismissible'
}
