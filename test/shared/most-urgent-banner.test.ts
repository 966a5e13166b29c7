import { expect, test } from 'vitest'
import { codexBanner, codexBannerIn } from '../../src/shared/codex/panes.ts'
import { mostUrgentBanner } from '../../src/shared/most-urgent-banner.ts'

test.each([
  [['stand-by', 'usage-limit'], 'usage-limit'],
  [['usage-limit', 'note', 'failure'], 'failure'],
  [['resume-offer', 'index'], 'index'],
  // A stand-by's banner cannot be dismissed, so what lay behind it would never be seen.
  [['stand-by', 'note'], 'note'],
  [[], undefined],
])('of %j, a pane shows %s', (kinds, expected) => {
  const banners = kinds.map((kind) => (['note', 'resume-offer'].includes(kind) ? { kind } : codexBanner({ kind })))
  const shown = mostUrgentBanner(banners)
  expect(shown && (codexBannerIn(shown) ?? shown).kind).toBe(expected)
})
