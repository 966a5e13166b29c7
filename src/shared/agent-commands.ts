// Each agent and profile has the same commands, which come and go with it.
import { CODEX_AGENT } from './codex/panes.ts'
import { type CommandId, COMMAND_IDS, type CommandInfo, COMMANDS } from './commands.ts'
import type { Offer } from './panes.ts'

export type AgentCommandId = `${'new' | 'resume'}:${string}`

export type AnyCommandId = CommandId | AgentCommandId

export type NamedOffer = Offer & { id: string }

export function agentCommand(verb: 'new' | 'resume', agentId: string): AgentCommandId {
  return `${verb}:${agentId}`
}

/** The agents that are installed and then the profiles, each once. As for `--agent`, a profile hides an agent of its id. */
export function agentsAmong(offers: Offer[]): NamedOffer[] {
  const named = offers
    .flatMap(({ id, ...offer }) => (id === null ? [] : { ...offer, id }))
    // Its offer names the default home, if there are several.
    .map((offer) => (offer.id === CODEX_AGENT && !offer.isProfile ? { ...offer, label: 'Codex' } : offer))
    .toSorted((a, b) => Number(a.isProfile) - Number(b.isProfile) || a.label.localeCompare(b.label))
  return [...new Map(named.map((offer) => [offer.id, offer])).values()]
}

/** The agent that has this id, or else this name. */
export function agentNamed(word: string, offers: Offer[]): NamedOffer | undefined {
  const agents = agentsAmong(offers)
  const isCalled = (name: string): boolean => name.localeCompare(word.trim(), 'en', { sensitivity: 'accent' }) === 0
  return agents.find(({ id }) => id === word.trim()) ?? agents.find(({ label, id }) => isCalled(label) || isCalled(id))
}

export function isAgentCommand(id: AnyCommandId): id is AgentCommandId {
  return id.includes(':')
}

/** Every command by its id, in the order of the menus, with those of the agents on offer. */
export function commandsWith(offers: Offer[]): Map<AnyCommandId, CommandInfo> {
  const agents = agentsAmong(offers)
  const starts = agents.map(({ id, label }, at): [AnyCommandId, CommandInfo] => [
    agentCommand('new', id),
    { label: `New ${label}`, menu: 'Agent', apart: at === 0 },
  ])
  const resumes = agents
    .filter(({ isProfile }) => !isProfile)
    .map(({ id, label }, at): [AnyCommandId, CommandInfo] => [
      agentCommand('resume', id),
      {
        label: `Resume ${/^[aeiou]/i.test(label) ? 'an' : 'a'} ${label} Conversation…`,
        menu: 'Agent',
        apart: at === 0,
      },
    ])
  const table = COMMAND_IDS.map((id): [AnyCommandId, CommandInfo] => [id, COMMANDS[id]])
  return new Map(table.toSpliced(table.findIndex(([id]) => id === 'new-default-agent') + 1, 0, ...starts, ...resumes))
}
