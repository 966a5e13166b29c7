import { currentCodex } from '../support/codex-versions.ts'
import { testConsent, testConsentAtDialogs } from './fixtures/consent.ts'

testConsentAtDialogs('codex', currentCodex)
testConsentAtDialogs('claude')
testConsent('codex', currentCodex)
testConsent('claude')
