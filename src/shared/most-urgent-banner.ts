import type { Banner } from './panes.ts'

/** What keeps a program from running comes first. A banner that cannot be dismissed follows those that can. */
const ORDER: Record<Banner['kind'], number> = {
  'set-up-failed': 0,
  failure: 1,
  index: 2,
  rebuilt: 3,
  'resume-offer': 4,
  note: 5,
  'usage-limit': 6,
  'stand-by': 7,
}

/** The one banner that a pane shows. The next comes up once that has been dealt with. */
export function mostUrgentBanner(banners: Banner[]): Banner | undefined {
  return banners.toSorted((a, b) => ORDER[a.kind] - ORDER[b.kind])[0]
}
