import { activeWorkspace } from '../../../shared/arrangement.ts'
import type { FindingName } from '../../../shared/homes.ts'
import type { Handlers } from '../../../shared/calls/contract.ts'
import type { findingCalls } from '../../../shared/calls/finding-calls.ts'
import { CHECK_WORDS } from '../../../shared/words/checks.ts'
import type { Host } from '../../hosts/host.ts'
import type { Services } from '../services.ts'

export function findingHandlers({ checks, homes, workbench }: Services): Handlers<keyof typeof findingCalls> {
  const named = (name: FindingName) => {
    const found = checks.find(name)
    if (!found) throw new Error(CHECK_WORDS.mendedAlready)
    return found
  }
  /** A pane runs on its workspace's system, which must be the home's. */
  const goTo = async (host: Host): Promise<void> => {
    if (activeWorkspace(workbench.arrangement)?.hostId === host.id) return
    await workbench.openFolder(host.outsidePath(await host.userHome()))
  }

  return {
    'finding.remedy'(name) {
      const { check, finding } = named(name)
      // It may wait many minutes for the index, and reports through the state.
      void check.applyRemedy(finding)
    },
    async 'finding.type-command'(name) {
      const { check, finding } = named(name)
      // A line break in a path would press Enter.
      if (!finding.command || /[\x00-\x1f\x7f]/.test(finding.command)) throw new Error(CHECK_WORDS.cannotBeTyped)
      await goTo(check.home.host)
      const pane = await workbench.openPane({ kind: 'shell' })
      pane.typeAtPrompt(finding.command)
    },
    async 'finding.resume'({ conversationId, homeId, ...name }) {
      const resume = named(name).finding.conversations.find(({ id }) => id === conversationId)?.resumeArguments
      if (!resume) throw new Error(CHECK_WORDS.mendedAlready)
      await goTo((await homes.locate(homeId)).host)
      await workbench.openPane({ kind: 'codex', homeId, start: 'new', resume })
    },
  }
}
