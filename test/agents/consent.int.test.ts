import { currentCodex } from '../support/codex-versions.ts'
import { testConsent } from './fixtures/consent.ts'

testConsent('codex', currentCodex)
testConsent('claude')
