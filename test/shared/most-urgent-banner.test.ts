import { expect, test } from 'vitest'
import { mostUrgentBanner } from '../../src/shared/most-urgent-banner.ts'

test.each([
  [['stand-by', 'usage-limit'], 'usage-limit'],
  [['usage-limit', 'note', 'failure'], 'failure'],
  [['resume-offer', 'index'], 'index'],
  // A stand-by's banner cannot be dismissed, so what lay behind it would never be seen.
  [['stand-by', 'note'], 'note'],
  [[], undefined],
])('of %j, a pane shows %s', (kinds, expected) => {
  expect(mostUrgentBanner(kinds.map((kind) => ({ kind })))?.kind).toBe(expected)
})
