import { currentCodex } from '../support/codex-versions.ts'
import { testConsentAtDialogs } from './fixtures/consent.ts'

testConsentAtDialogs('codex', currentCodex)
testConsentAtDialogs('claude')
