import { type AgentCommandId, agentNamed, agentsAmong, type NamedOffer } from '../../shared/agent-commands.ts'
import type { AppState } from '../../shared/app-state.ts'
import { defaultHomeAmong } from '../../shared/codex/homes.ts'
import { CODEX_AGENT } from '../../shared/codex/panes.ts'
import { call, showError } from '../bridge.ts'
import { openCodex } from '../codex/open-codex.ts'
import { openPane } from '../panes/open-pane.ts'
import { openDialog } from '../store.ts'

/** The user's choice. Without one that is on offer, it is Codex, or if that is not installed, the first that is. */
export function defaultAgent({ settings, offers, homes, checks }: AppState): NamedOffer | undefined {
  const agents = agentsAmong(offers)
  const [home] = homes
  const findings = checks.find(({ key }) => key === home?.index?.key)?.findings ?? []
  const lacksCodex = [home?.failure, home?.index?.failure, ...findings].some((one) => one?.kind === 'codex-missing')
  return (
    agentNamed(settings.defaultAgent, offers) ??
    agents.find(({ id }) => (id === CODEX_AGENT) !== lacksCodex) ??
    agents[0]
  )
}

/** The agents and profiles, with the default first. */
export function agentsInOrder(state: AppState): NamedOffer[] {
  const first = defaultAgent(state)?.id
  return agentsAmong(state.offers).toSorted((a, b) => Number(b.id === first) - Number(a.id === first))
}

/** A default that is not on offer is never replaced by another agent: its pane, or an error, says what is wrong. */
export function openDefaultAgent(state: AppState): void {
  const agentId = state.settings.defaultAgent
  const offer = agentId ? agentNamed(agentId, state.offers) : defaultAgent(state)
  const opening = offer
    ? openPane(offer.spec)
    : call('agent.spec', { agentId, args: [], hasPrompt: false }).then((spec) => openPane(spec))
  opening.catch(showError)
}

export function runAgentCommand(id: AgentCommandId, state: AppState): void {
  const offer = agentNamed(id.slice(id.indexOf(':') + 1), state.offers)
  if (!offer) return
  if (id.startsWith('new:')) openPane(offer.spec).catch(showError)
  // Its own list also has what the history's index does not, as while that is off.
  else if (offer.id === CODEX_AGENT) openCodex(defaultHomeAmong(state.homes, state.settings), 'pick')
  else openDialog({ kind: 'history', agent: offer.id })
}
