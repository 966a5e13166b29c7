// Every agent that Tender knows. Adding one takes a folder in agents/ and a line here.
export { codexAgent } from '../agents/codex/codex-agent.ts'
export { programAgent } from '../agents/program/program-agent.ts'
