import type { homeCalls } from '../../../shared/codex/home-calls.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function homeHandlers({ homes, recovery, workbench }: Services): Handlers<keyof typeof homeCalls> {
  return {
    'home.add': ({ path, evenIfUnused = false }) => homes.add(path, evenIfUnused),
    'home.create': ({ name, withConfig }) => homes.create(name, withConfig),
    'home.rename': ({ homeId, name }) => homes.rename(homeId, name),
    'home.locate': ({ homeId, path }) => homes.pointAt(homeId, path),
    'home.remove': ({ homeId }) => homes.remove(homeId),
    'home.add-back': ({ homeId }) => homes.addBack(homeId),
    'home.check': ({ homeId }) => homes.get(homeId).check(),
    'home.refresh-allowance': ({ homeId }) => homes.get(homeId).refreshLimits(),
    'home.refresh-all': async () => void (await Promise.all(homes.all.map((home) => home.refreshDetails()))),
    'home.trust'({ homeId, workspaceId }) {
      const home = homes.get(homeId)
      const workspace = workbench.workspace(workspaceId)
      if (workspace.hostId !== home.located?.host.id)
        throw new Error('That home and this workspace are on different systems.')
      // It may be deferred for many minutes, and reports through the home's view.
      void home.trust(workspace.path)
    },
    async 'index.act'({ key, action }) {
      const supervisor = recovery.supervisors.find(({ home }) => home.key === key)
      if (action === 'restart-claimant') await supervisor?.restartClaimant()
      else if (action === 'release-lock') await supervisor?.releaseUnknownLock()
      else
        await supervisor?.want({ retry: true, rebuild: action === 'rebuild', startAnyway: action === 'start-anyway' })
    },
  }
}
