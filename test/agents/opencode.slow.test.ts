import { testFailedStarts } from './fixtures/real-agents.ts'

testFailedStarts('opencode')
