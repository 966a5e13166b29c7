import { delimiter } from 'node:path'
import { backupWarning } from '../../shared/codex/words/index-notices.ts'
import { handBackNotices } from '../../shared/codex/words/stand-by.ts'
import { fullName, PANE_WORDS } from '../../shared/words/panes.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Agent, AgentServices } from '../agents/agent.ts'
import { Agents } from '../agents/agents.ts'
import { Homes } from '../codex/accounts/homes.ts'
import { adviceFor } from '../codex/doctor/advice.ts'
import { HomeChecks } from '../codex/doctor/monitor/home-checks.ts'
import { indexReaders } from '../codex/index/index-readers.ts'
import { newRecovery } from '../codex/new-recovery.ts'
import type { Recovery } from '../codex/recovery/recovery.ts'
import { StandBys } from '../codex/stand-by/stand-bys.ts'
import { ConversationThread } from '../conversations/conversation-thread.ts'
import type { History } from '../history/history.ts'
import type { Environment } from '../hosts/host.ts'
import { withLocale } from '../hosts/variables.ts'
import { ScreenThread } from '../panes/screen/screen-thread.ts'
import { type LoginEnvironments, loginEnvironments } from '../process/environments.ts'
import { LeftoverWatch } from '../process/leftover-watch.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { CheckTimes } from '../tasks/monitor.ts'
import { Tasks } from '../tasks/tasks.ts'
import { Changes } from '../workspaces/changes/changes.ts'
import { Reviews } from '../workspaces/changes/reviews.ts'
import { findGit, type Git } from '../workspaces/git/git.ts'
import { Workbench } from '../workspaces/layout/workbench.ts'
import { untilMergesSettled } from '../workspaces/merging/merge.ts'
import { admitTo } from '../workspaces/seal.ts'
import { untilSettled } from '../workspaces/worktrees/all-or-nothing.ts'
import * as ADAPTERS from './adapters.ts'
import { appHistory } from './app-history.ts'
import { Continuations } from './continuing/continuations.ts'
import { followSettings } from './follow-settings.ts'
import { TranscriptFiles } from './hand-over/transcript-files.ts'
import type { Installation } from './installation.ts'
import { Interruptions } from './interruptions.ts'
import { Messages } from './messages.ts'
import { Preferences } from './preferences.ts'
import { Prompts } from './prompts.ts'
import { Quit } from './quit.ts'
import { SHIM_VARIABLES, tenderShim } from './shim.ts'

/** The parts of the running app. */
export interface Services {
  run: Run
  messages: Messages
  preferences: Preferences
  loginEnvironment: LoginEnvironments
  recovery: Recovery
  homes: Homes
  checks: HomeChecks
  standBys: StandBys
  conversations: ConversationThread
  agents: Agents
  transcripts: TranscriptFiles
  screens: ScreenThread
  workbench: Workbench
  changes: Changes
  reviews: Reviews
  prompts: Prompts
  continuations: Continuations
  git(hostId: string): Promise<Git>
  history: History
  tasks: Tasks
  leftovers: LeftoverWatch
  interruptions: Interruptions
  quit: Quit
}

export interface Variations {
  /** A thread that has been started already. */
  screens?: ScreenThread
  /** For tests, as is `taskTimes`. */
  moreAdapters?: ((services: AgentServices) => Agent)[]
  taskTimes?: CheckTimes
}

/** Reads the stored state and connects the parts. No child starts yet. */
export async function assembleServices(
  run: Run,
  installation: Installation,
  shutdown: Shutdown,
  { moreAdapters = [], taskTimes, screens = new ScreenThread(installation.screenWorker) }: Variations = {},
): Promise<Services> {
  const messages = new Messages(run.log)
  screens.on('failed', (error) => run.log('A screen failed', error))
  const preferences = await Preferences.open(run, messages.warn, shutdown)
  const loginEnvironment = loginEnvironments(run)
  const recovery = newRecovery({
    run,
    readers: indexReaders(installation, { checksApart: true }),
    codexSearch: () => ({ setting: preferences.settings.codexPath || null, beside: installation.codexBeside }),
  })
  const checks = new HomeChecks({
    recovery,
    shellFor: ({ host, env }) =>
      (host === run.hosts.local && preferences.settings.shell) || host.defaultShell(env).file,
    nameOfPane(id): string | undefined {
      const pane = workbench.pane(id)
      return pane ? fullName(pane.view) : undefined
    },
    tell: (tone, text) => messages.add({ tone, text, path: null }),
  })
  const standBys = new StandBys(recovery)
  const homes = await Homes.open({ recovery, checks, standBys, environmentOf: loginEnvironment }, messages.warn)

  const shim = tenderShim(run, installation).catch((error: unknown) =>
    shutdown.begun ? undefined : run.log('Could not put tender on the PATH of panes', error),
  )
  shutdown.add('stop-starting', 'finish making temporary files', () => shim)
  const inWorkspace = async (given: Environment, { id, hostId, port }: Workspace): Promise<Environment> => {
    const env = withLocale(run.hosts.get(hostId), given)
    const TENDER_PORT = String(port)
    if (hostId !== run.hosts.local.id) return { ...env, TENDER_PORT }
    const PATH = [await shim, env.PATH].filter(Boolean).join(delimiter)
    return { ...env, ...SHIM_VARIABLES, PATH, TENDER_PORT, TENDER_DATA_DIR: run.dataFolder, TENDER_WORKSPACE: id }
  }
  const admit = (workspace: Workspace): (() => Promise<void>) => admitTo(run, workspace)
  const settings = (): Preferences['settings'] => preferences.settings
  const conversations = new ConversationThread(run, installation)
  shutdown.add('release', 'end the thread of the readers', () => conversations.close())
  const transcripts = new TranscriptFiles(run, conversations)
  shutdown.add('release', 'finish writing the transcripts', () => transcripts.close())
  const forAgents = { run, conversations, recovery, homes, checks, standBys, loginEnvironment, settings }
  const adapters = [...Object.values(ADAPTERS), ...moreAdapters].map((makeAdapter): Agent => makeAdapter(forAgents))
  const agents = new Agents(adapters, messages.warn)
  const workbench = await Workbench.restore(
    { run, screens, agents, conversations, loginEnvironment, settings, inWorkspace, admit },
    messages.warn,
  )
  followSettings({ preferences, messages, agents, screens, workbench, recovery })
  const tasks = new Tasks({
    run,
    admit,
    times: taskTimes,
    workspace: (id) => workbench.arrangement.workspaces.find((workspace) => workspace.id === id),
    warn: messages.warn,
    environment: async (workspace) => inWorkspace(await loginEnvironment(run.hosts.get(workspace.hostId)), workspace),
  })
  const git = async (hostId: string): Promise<Git> =>
    findGit(run, hostId, await loginEnvironment(run.hosts.get(hostId)))
  const changes = new Changes(workbench, { hosts: run.hosts, git })
  const reviews = await Reviews.open({ run, workbench, changes }, messages.warn)
  const prompts = new Prompts(workbench)
  const continuations = await Continuations.open({ run, workbench, agents, conversations }, messages.warn)
  const history = appHistory({ run, agents, messages, preferences, loginEnvironment, homes, workbench }, installation)
  const leftovers = new LeftoverWatch(run, (leftover) => agents.recognise(leftover))
  const interruptions = await Interruptions.open({ run, messages, workbench, tasks, continuations }, shutdown)

  workbench.on('output', () => leftovers.refreshSoon())
  tasks.on('detached', () => leftovers.refreshSoon())
  screens.on('died', (error) => {
    run.log('The thread of the screens failed', error)
    messages.warn(PANE_WORDS.screensLost)
  })
  recovery.on('timeline', (line) => run.log(line))
  recovery.on('backup', (path) => messages.add({ tone: 'warning', text: backupWarning(path), path }))
  standBys.on('report', (report, home) => {
    for (const { tone, headline, advice, path } of handBackNotices(report)) {
      // A stand-by that was kept waits for the user.
      const isLasting = tone !== 'info'
      const text = adviceFor(run, home, `${headline}\n${advice}`)
      messages.add({ tone: isLasting ? 'warning' : 'info', text, path, isLasting })
    }
  })
  shutdown.add('release', 'undo the worktrees that were being made', untilSettled)
  shutdown.add('release', 'undo the merges that were under way', untilMergesSettled)
  shutdown.add('release', 'end the thread of the screens', () => screens.close())
  for (const part of [recovery, checks, standBys, workbench, changes, reviews, prompts, continuations, history, tasks])
    part.endWith(shutdown)
  const quit = new Quit({ run, recovery, leftovers, workbench, tasks, prompts, continuations }, shutdown)
  return {
    ...forAgents,
    messages,
    preferences,
    agents,
    transcripts,
    screens,
    workbench,
    changes,
    reviews,
    prompts,
    continuations,
    git,
    history,
    tasks,
    leftovers,
    interruptions,
    quit,
  }
}
