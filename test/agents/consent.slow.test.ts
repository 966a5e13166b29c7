import { oldCodex } from '../support/codex-versions.ts'
import { testConsent } from './fixtures/consent.ts'

testConsent('codex', oldCodex)
