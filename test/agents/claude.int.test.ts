import { testFailedStarts, testResuming } from './fixtures/real-agents.ts'

testResuming('claude')
testFailedStarts('claude')
