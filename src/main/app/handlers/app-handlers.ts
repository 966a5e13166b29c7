import { homedir, release } from 'node:os'
import { version } from '../../../../package.json'
import type { appCalls } from '../../../shared/calls/app-calls.ts'
import { forgetLeftovers, stopLeftovers } from '../../process/leftovers.ts'
import type { Handlers } from '../calls.ts'
import { diagnostics } from '../diagnostics.ts'
import type { Services } from '../services.ts'
import { StateFeed, stateOf } from '../state-feed.ts'

const { electron, chrome: chromium, node } = process.versions
const VERSIONS = {
  tender: version,
  electron,
  chromium,
  node,
  system: `${process.platform} ${release()} ${process.arch}`,
}

export function appHandlers(services: Services): Handlers<keyof typeof appCalls> {
  const { run, preferences, leftovers, quit } = services
  const feed = new StateFeed(services)
  return {
    'app.state': () => stateOf(services),
    'app.subscribe': (_, { connection }) => feed.subscribe(connection),
    'app.versions'() {
      const runtime = stateOf(services).compatRuntime ? ' (compat runtime)' : ''
      return { Tender: version, Electron: electron + runtime, Chromium: chromium, Node: node, System: VERSIONS.system }
    },
    'app.diagnostics': () => diagnostics(stateOf(services), VERSIONS, homedir()),
    'app.accept-message': ({ messageId }) => services.messages.accept(messageId),
    'app.dismiss-message': ({ messageId }) => services.messages.dismiss(messageId),
    'app.saw-message': ({ messageId }) => services.messages.noteSeen(messageId),
    'app.save-settings': (settings) => preferences.save(settings),
    async 'leftover.stop'({ childId, pid }) {
      const outcome = await stopLeftovers(run.children, childId, leftovers.shownWith(childId, pid))
      await leftovers.refresh()
      if (outcome.kind === 'outlasted') throw new Error(outcome.cause)
    },
    async 'leftover.forget'({ childId }) {
      await forgetLeftovers(run.children, childId)
      await leftovers.refresh()
    },
    'interrupted.restart-tasks': () => services.interruptions.restartTasks(),
    'interrupted.continue-turns': () => services.interruptions.continueTurns(),
    'interrupted.dismiss': () => services.interruptions.dismiss(),
    'quit.request': () => quit.request(),
    'quit.shown': ({ questionId }) => quit.shown(questionId),
    'quit.answer': (answer) => quit.answer(answer),
  }
}
