// One line for each agent. This is the only file outside an adapter's own folder that imports it.
export { claudeAgent } from '../agents/claude/claude-agent.ts'
export { codexAgent } from '../agents/codex/codex-agent.ts'
export { geminiAgent } from '../agents/gemini/gemini-agent.ts'
export { opencodeAgent } from '../agents/opencode/opencode-agent.ts'
export { programAgent } from '../agents/program/program-agent.ts'
