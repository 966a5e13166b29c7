import { testRealAgent } from './fixtures/real-agents.ts'

testRealAgent('claude')
