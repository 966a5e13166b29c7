import { currentCodex, oldCodex } from '../support/codex-versions.ts'
import { testConsent } from './fixtures/consent.ts'

testConsent('codex', currentCodex)
testConsent('codex', oldCodex)
testConsent('claude')
