// Starts a new conversation that has been given an old one. The old one is only read.

import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { ConversationRef, ConversationState } from '../../../shared/conversations.ts'
import type { Destination, HandOverOutcome, HandOverPlan } from '../../../shared/hand-over.ts'
import type { AgentSpec } from '../../../shared/panes.ts'
import { HAND_OVER_WORDS as WORDS, transcriptPrompt } from '../../../shared/words/hand-over.ts'
import type { StartPlace } from '../../agents/hand-over.ts'
import { isFolder } from '../../hosts/answering.ts'
import { pressKeys } from '../../panes/typing.ts'
import { limitMetBy } from '../continuing/usage-limit.ts'
import type { Services } from '../services.ts'

/** An agent can signal that a turn has failed a moment before it writes why. */
const CAUSE_WAIT = { attempts: 12, stepMs: 250 }

export interface HandOverRequest {
  conversation: ConversationRef
  /** The new pane, on the host of the place where it starts. */
  specAt(place: StartPlace): AgentSpec | Promise<AgentSpec>
  prompt: string | null
  /** Where to start if the conversation's own folder has gone. */
  otherWorkspace(): Promise<string | null>
  /** Starts there even if it has not. */
  mustMove?: boolean
  focus: boolean
}

/** Where a conversation can go. It changes nothing. */
export async function planHandOver(
  services: Services,
  conversation: ConversationRef,
  measures: boolean,
): Promise<HandOverPlan> {
  const { agents, conversations, run, workbench } = services
  let state = await stateOf(services, conversation)
  const lacksCause = (): boolean =>
    workbench.paneWith(conversation)?.view.agent.state === 'failed' && state.turn?.outcome !== 'failed'
  for (let attempt = 0; attempt < CAUSE_WAIT.attempts && lacksCause(); attempt++) {
    await sleep(CAUSE_WAIT.stepMs)
    state = await stateOf(services, conversation)
  }
  const host = run.hosts.get(conversation.account.hostId)
  const cwd = await folderOf(services, conversation, state)
  const place = { host, cwd: cwd ?? (await host.userHome()) }
  const real = (path: string): Promise<string> => host.realPath(path).catch(() => path)
  const measured: Partial<Record<Destination['carries'], Promise<boolean>>> = {}
  const isTooLong = (form: Destination['carries']): Promise<boolean> =>
    (measured[form] ??= conversations.call(conversation.account, 'isTooLong', { ...conversation, id: state.id }, form))

  async function destinationOf({ label, spec }: { label: string; spec: AgentSpec }): Promise<Destination[]> {
    const { adapter, options } = agents.check(spec)
    if (!adapter.handOver || adapter.handOver.startsAnew?.(options) === false) return []
    // A home that is missing, or is on another system, can take nothing.
    const account = await adapter.handOver.accountOf(options, place).catch(() => null)
    if (account === null) return []
    const isSameAgent = spec.agent === conversation.agent
    const isSameAccount = isSameAgent && (await real(account)) === (await real(conversation.account.path))
    const carries = isSameAgent && adapter.handOver.importTurns ? 'turns' : 'transcript'
    return [{ label, spec, isSameAccount, carries, isShortened: measures ? await isTooLong(carries) : null }]
  }
  const rank = ({ isSameAccount, carries }: Destination): number => (isSameAccount ? 2 : carries === 'turns' ? 0 : 1)
  return {
    title: state.title,
    lostFolder: cwd === null ? (state.folder ?? 'Its folder') : null,
    limit: await limitMetBy(services, conversation, state),
    endsWait: (await keysToEndWait(services, conversation)) !== null,
    destinations: (await Promise.all(agents.offers.map(destinationOf))).flat().sort((a, b) => rank(a) - rank(b)),
  }
}

export async function continueElsewhere(
  services: Services,
  request: HandOverRequest,
  signal: AbortSignal,
): Promise<HandOverOutcome> {
  const { agents, conversations, transcripts, workbench, run } = services
  const state = await stateOf(services, request.conversation)
  const conversation = { ...request.conversation, id: state.id }
  const folder = await folderOf(services, conversation, state)
  const otherId = folder === null || request.mustMove ? await request.otherWorkspace() : null
  const other = otherId === null ? null : workbench.workspace(otherId)
  const cwd = other?.path ?? folder
  if (cwd === null) throw new Error(WORDS.noWorkspace(state.folder))
  const place = { host: run.hosts.get((other ?? conversation.account).hostId), cwd }

  const spec = await request.specAt(place)
  const {
    adapter: { handOver },
    options,
  } = agents.check(spec)
  if (!handOver || handOver.startsAnew?.(options) === false) throw new Error(WORDS.cannotTake(spec.agent))
  let start: { resume?: unknown; prompt?: string; carries: Destination['carries']; isShortened: boolean }
  if (spec.agent === conversation.agent && handOver.importTurns) {
    const { items, isShortened } = await conversations.call(conversation.account, 'turns', conversation)
    const resume = await handOver.importTurns(options, place, { items, title: state.title }, signal)
    start = { resume, prompt: request.prompt ?? undefined, carries: 'turns', isShortened }
  } else {
    const { markdown, label, isShortened } = await conversations.call(conversation.account, 'transcript', conversation)
    const account = { hostId: place.host.id, path: await handOver.accountOf(options, place) }
    signal.throwIfAborted()
    const readable = await handOver.readableFolder(account.path, place)
    const file = await transcripts.write({ agent: spec.agent, account }, readable, markdown)
    start = { prompt: transcriptPrompt(state.title, label, file, request.prompt), carries: 'transcript', isShortened }
  }

  signal.throwIfAborted()
  const { resume, prompt, carries, isShortened } = start
  const original = workbench.paneWith(conversation)
  const holding = original?.workspace ?? (place.host === run.hosts.local ? workbench.workspaceHolding(cwd) : null)
  const workspace = other ?? holding ?? (await workbench.openFolder(place.host.outsidePath(cwd), request.focus))
  const pane = await workbench.openPane({ workspaceId: workspace.id, spec, resume, prompt, cwd, focus: request.focus })
  // Otherwise two agents would do the same work in one folder.
  if (original) services.continuations.cancel(original.id)
  const keys = await keysToEndWait(services, conversation)
  if (original && keys) await pressKeys(original, keys, new AbortController().signal)
  const notes = [
    WORDS.carried(carries, isShortened),
    isShortened && WORDS.shortened(carries),
    keys && WORDS.endsWait,
    folder === null && WORDS.lostFolder(state.folder ?? 'Its folder', cwd),
  ]
  return { paneId: pane.id, note: notes.filter(Boolean).join('\n'), isShortened }
}

/** Null unless the conversation's agent waits at a usage limit, from where it might go on by itself. */
async function keysToEndWait({ agents, workbench }: Services, conversation: ConversationRef): Promise<string[] | null> {
  const pane = workbench.paneWith(conversation)
  if (!pane?.process || pane.process.shellHasTerminal) return null
  return agents.handOverOf(conversation.agent)?.keysToLeaveLimit?.(await pane.screen.visible()) ?? null
}

async function stateOf({ conversations }: Services, conversation: ConversationRef): Promise<ConversationState> {
  const state = await conversations.stateOf(conversation)
  if (!state) throw new Error(WORDS.gone)
  if (state.updatedAt === null) throw new Error(WORDS.empty)
  return state
}

/** Where it began, unless its pane is known to work in another folder. Null if both are gone. */
async function folderOf(
  services: Services,
  conversation: ConversationRef,
  state: ConversationState,
): Promise<string | null> {
  const host = services.run.hosts.get(conversation.account.hostId)
  const folders = [state.folder]
  const { spec, cwd } = services.workbench.paneWith(conversation)?.saved ?? {}
  if (spec?.kind === 'agent' && cwd && cwd !== state.folder) {
    folders.push(cwd)
    if (await staysAt(services, conversation, spec, { host, cwd }).catch(() => false)) folders.reverse()
  }
  for (const folder of folders) if (folder && (await isFolder(host.outsidePath(folder)))) return folder
  return null
}

/** True of an agent that was started plainly, or by Resume. An option of the user's, such as `-C`, may take it elsewhere. */
async function staysAt(
  { agents }: Services,
  conversation: ConversationRef,
  spec: AgentSpec,
  place: StartPlace,
): Promise<boolean> {
  if (agents.allOffers.some((offer) => !offer.isProfile && isDeepStrictEqual(offer.spec, spec))) return true
  const { adapter, options } = agents.check((await agents.resuming(conversation, place.host)).spec)
  const moved = await adapter.toResume?.(options, conversation.id, { ...place, hasMoved: true })
  return isDeepStrictEqual(moved?.options ?? options, agents.check(spec).options)
}
