import type { findingCalls } from '../../../shared/codex/finding-calls.ts'
import type { FindingName } from '../../../shared/codex/homes.ts'
import { codexCard, runsCodex } from '../../../shared/codex/panes.ts'
import { CHECK_WORDS } from '../../../shared/codex/words/checks.ts'
import { closeFirst } from '../../../shared/codex/words/findings.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { PaneSpec } from '../../../shared/panes.ts'
import type { Host } from '../../hosts/host.ts'
import type { Pane } from '../../panes/pane.ts'
import { typeInto } from '../../panes/typing.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'
import { isAgreedTo, workAtStake } from '../work-at-stake.ts'

export function findingHandlers(services: Services): Handlers<keyof typeof findingCalls> {
  const { checks, workbench, messages } = services
  const named = (name: FindingName) => {
    const found = checks.find(name)
    if (!found) throw new Error(CHECK_WORDS.mendedAlready)
    return found
  }
  /** Opens a pane on the home's system, which a pane's workspace must be on. */
  const openOn = async (host: Host, workspaceId: string | null, spec: PaneSpec): Promise<Pane> => {
    const asked = workspaceId === null ? null : workbench.workspace(workspaceId)
    const { id } =
      asked?.hostId === host.id ? asked : await workbench.openFolder(host.outsidePath(await host.userHome()))
    return workbench.openPane({ workspaceId: id, spec, focus: true })
  }

  return {
    'finding.remedy'(name) {
      const { check, finding } = named(name)
      // It may wait many minutes for the index, and reports through the state.
      void check.applyRemedy(finding)
    },
    async 'finding.type-command'({ workspaceId, ...name }, { signal }) {
      const { check, finding } = named(name)
      // A line break in a path would press Enter.
      if (!finding.command || /[\x00-\x1f\x7f]/.test(finding.command)) throw new Error(CHECK_WORDS.cannotBeTyped)
      const unnamed = await check.newPanesInTheWay(finding)
      if (unnamed.length > 0) {
        check.refreshHolders()
        throw new Error(closeFirst(unnamed).trim())
      }
      const pane = await openOn(check.home.host, workspaceId, { kind: 'shell' })
      typeInto(pane, finding.command, false, signal).catch((error: unknown) => messages.warn(messageOf(error)))
    },
    async 'finding.stop-panes'({ paneIds: asked, agreed, ...name }) {
      // A shell would not start its Codex again, so the user quits that one.
      const panes = (): Pane[] =>
        workbench.panes.filter(({ id, saved, process }) => asked.includes(id) && runsCodex(saved.spec) && process)
      const paneIds = panes().map(({ id }) => id)
      const atStake = await workAtStake(services, { kind: 'restart', paneIds })
      const { check } = named(name)
      if (!isAgreedTo(atStake, agreed)) return atStake
      const until = async (signal: AbortSignal): Promise<void> => {
        // The finding still names this pane, and may have another remedy without it.
        void check.check()
        await checks.untilGone(name, signal)
      }
      for (const pane of panes().filter(({ id }) => paneIds.includes(id)))
        pane.start({ card: codexCard({ kind: 'stopped-for-remedy', finding: name }), until })
      return []
    },
  }
}
