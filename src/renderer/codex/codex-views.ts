import type { AgentViews } from '../agent-views.ts'
import { watchDraft } from './codex-draft.ts'
import { CodexBannerView } from './CodexBanner.tsx'
import { CodexCardView } from './CodexCard.tsx'
import { scanForHints } from './hint-scanner.ts'
import { HomeAllowance } from './homes/HomeAllowance.tsx'
import { actOnCodex } from './open-codex.ts'

export const CODEX_VIEWS: AgentViews = {
  Card: CodexCardView,
  Banner: CodexBannerView,
  Allowance: HomeAllowance,
  watch: (paneId, xterm) => [
    watchDraft(paneId, xterm),
    { dispose: scanForHints(xterm, (hint) => actOnCodex(paneId, { type: 'hint', hint })) },
  ],
}
