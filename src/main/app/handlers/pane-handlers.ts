import { changeLayout, focusPane, toggleZoom } from '../../../shared/arrangement.ts'
import type { paneCalls } from '../../../shared/calls/pane-calls.ts'
import { messageOf } from '../../../shared/errors.ts'
import { withEvenSizes, withPaneGrown } from '../../../shared/layout.ts'
import { oneLine } from '../../../shared/one-line.ts'
import { type AgentSpec, headingOf, type PaneSummary } from '../../../shared/panes.ts'
import type { Agents } from '../../agents/agents.ts'
import type { Pane } from '../../panes/pane.ts'
import { pressKeys, typeInto } from '../../panes/typing.ts'
import { untilState } from '../../panes/waiting.ts'
import { CallError, type Handlers } from '../calls.ts'
import type { Services } from '../services.ts'
import { isAgreedTo, workAtStake } from '../work-at-stake.ts'

export function paneHandlers(services: Services): Handlers<keyof typeof paneCalls> {
  const { workbench, agents, run, loginEnvironment } = services
  /** For the command, which may give only the start of an id. */
  const found = (paneId: string): Pane => {
    const [pane, other] = workbench.panes.filter(({ id }) => id.startsWith(paneId))
    if (other) throw new CallError('bad-input', `The id of more than one pane begins with ${paneId}. Give more of it.`)
    if (!pane) throw new CallError('not-found', `There is no pane ${paneId}. "tender pane list" shows those there are.`)
    return pane
  }
  /** For the window, whose last calls about a pane can arrive after it has been closed. They then do nothing. */
  const ifOpen =
    <Input extends { paneId: string }>(act: (pane: Pane, input: Input) => void | Promise<void>) =>
    (input: Input): void | Promise<void> => {
      const pane = workbench.pane(input.paneId)
      return pane && act(pane, input)
    }

  return {
    async 'pane.open'({ workspaceId, name, cwd, ...request }) {
      const { local } = run.hosts
      const workspace = workspaceId
        ? workbench.workspace(workspaceId)
        : await workbench.openFolder(await local.userHome())
      // The caller's folder means nothing on another system.
      const place = { workspaceId: workspace.id, cwd: workspace.hostId === local.id ? cwd : undefined }
      return (await workbench.openPane({ ...request, ...place, name: name || null })).id
    },
    'agent.spec': ({ agentId, args, hasPrompt }) => specOrRefusal(agents, agentId, args, hasPrompt),
    'pane.list': () => workbench.panes.map(summaryOf),
    async 'pane.close'({ paneId, force }, { connection }) {
      const pane = connection.caller === 'window' ? workbench.pane(paneId) : found(paneId)
      if (!pane) return
      const [work] = force ? [] : await workAtStake(services, { kind: 'close', paneIds: [pane.id] })
      if (work) throw new CallError('refused', `The pane was not closed. ${work.cost} Add --force to close it anyway.`)
      await workbench.closePane(pane, { mayReopen: true })
    },
    'pane.ask-to-restart': ({ paneId }) => workAtStake(services, { kind: 'restart', paneIds: [paneId] }),
    async 'pane.end'({ paneIds, how, agreed }) {
      const atStake = await workAtStake(services, { kind: how, paneIds })
      if (!isAgreedTo(atStake, agreed)) return atStake
      for (const pane of paneIds.flatMap((paneId) => workbench.pane(paneId) ?? [])) {
        if (how === 'restart') pane.start()
        else
          workbench
            .closePane(pane, { mayReopen: true })
            .catch((error: unknown) => run.log('Could not close a pane', error))
      }
      return []
    },
    'pane.reopen': () => workbench.reopenPane(),
    'pane.notify': ({ paneId, state, message }) =>
      found(paneId).status.update({ type: 'told', state, message: oneLine(message) }),
    'agent.find-installed': async () => agents.findInstalled(run.hosts.local, await loginEnvironment(run.hosts.local)),
    'pane.send': ({ paneId, text, pressEnter }, { signal }) => typeInto(found(paneId), text, pressEnter, signal),
    'pane.key'({ paneId, keys }, { signal }) {
      const pane = found(paneId)
      // Not Enter, which a script may have meant for the agent.
      const isConsent = pane.view.phase.kind === 'options-missing' && keys.join() === 'y'
      return isConsent ? pane.act({ type: 'go-on' }) : pressKeys(pane, keys, signal)
    },
    async 'pane.read'({ paneId, lines = Infinity }) {
      return (await found(paneId).screen.read()).trimEnd().split('\n').slice(-lines).join('\n')
    },
    async 'pane.wait'({ paneIds, states, timeoutMs }, { signal }) {
      const late = timeoutMs === undefined ? null : AbortSignal.timeout(timeoutMs)
      return untilState(paneIds.map(found), states, late ? AbortSignal.any([signal, late]) : signal).catch(
        (error: unknown) => (late?.aborted ? 'timeout' : Promise.reject(error)),
      )
    },
    'pane.focus': ({ paneId }) => workbench.arrange((before) => focusPane(before, paneId)),
    'pane.zoom': ({ paneId }) => workbench.arrange((before) => toggleZoom(before, paneId)),
    'pane.grow': ({ paneId, direction, percent }) =>
      workbench.arrange((before) =>
        changeLayout(before, paneId, (layout) => withPaneGrown(layout, paneId, direction, percent)),
      ),
    'pane.even-out': ({ paneId }) => workbench.arrange((before) => changeLayout(before, paneId, withEvenSizes)),
    'pane.rename': ifOpen((pane, { name }) => pane.rename(name)),
    async 'pane.follow'({ paneId, place }, { signal }) {
      const following = workbench.pane(paneId)?.screen.follow(place, signal)
      return (
        (await following?.catch((error: unknown) => (workbench.pane(paneId) ? Promise.reject(error) : null))) ?? null
      )
    },
    'pane.clear': ifOpen((pane) => workbench.clearScrollback(pane)),
    'pane.input': ifOpen((pane, { text, kind }) => {
      pane.write(kind === 'binary' ? Buffer.from(text, 'latin1') : text, kind === 'typed')
    }),
    'pane.resize': ifOpen((pane, { size }) => pane.resize(size)),
    'pane.act': ifOpen((pane, { action }) => pane.act(action)),
  }
}

function summaryOf({ id, workspace, host, view, isLive }: Pane): PaneSummary {
  return {
    id,
    workspace: host.outsidePath(workspace.path),
    name: headingOf(view),
    agent: view.agentId,
    running: isLive,
    status: view.agent.state,
    message: view.agent.message,
    conversation: view.conversation?.id ?? null,
    since: view.since === null ? null : new Date(view.since).toISOString(),
  }
}

/** An unknown agent, or arguments that it cannot take, are the caller's mistake. */
export function specOrRefusal(agents: Agents, ...request: Parameters<Agents['specOf']>): AgentSpec {
  try {
    return agents.specOf(...request)
  } catch (error) {
    throw new CallError('bad-input', messageOf(error))
  }
}
