import { focusPane } from '../../../shared/arrangement.ts'
import type { ConversationRef, ConversationState } from '../../../shared/conversations.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { ResumeOutcome } from '../../../shared/history/history.ts'
import { isWithin } from '../../../shared/paths.ts'
import { HISTORY_WORDS } from '../../../shared/words/history.ts'
import type { Pane } from '../../panes/pane.ts'
import { folderExists } from '../../workspaces/seal.ts'
import { continueElsewhere } from '../hand-over/continue-elsewhere.ts'
import type { Services } from '../services.ts'
import { placesFor } from './places.ts'

export interface ResumeRequest {
  conversation: ConversationRef
  /** A local folder to go on in, in place of its own. */
  folder?: string
  focus: boolean
}

interface Opened {
  paneId: string
  original: string
  /** The id under which the pane goes on with it. Null until a pane that needs a new one has named that. */
  id: string | null
}

/** Opens conversations in panes, each in one at most. */
export class Resumer {
  readonly #services: Services
  /** The last request for each conversation, for which the next one waits. */
  readonly #underWay = new Map<string, Promise<unknown>>()
  /** The pane that each was opened in. It may not name the conversation yet, or may have gone on under a new id. */
  readonly #opened = new Map<string, Opened>()

  constructor(services: Services) {
    this.#services = services
    services.workbench.on('change', () => {
      for (const opened of this.#opened.values()) {
        const named = services.workbench.pane(opened.paneId)?.view.conversation?.id ?? null
        if (named !== opened.original) opened.id ??= named
      }
    })
  }

  async resume(request: ResumeRequest, signal: AbortSignal): Promise<ResumeOutcome> {
    const state = await this.#resumable(request.conversation)
    const conversation = { ...request.conversation, id: state.id }
    const key = JSON.stringify([conversation.agent, conversation.account.path, state.id])
    const open = (): Promise<ResumeOutcome> => this.#open(key, { ...request, conversation }, state, signal)
    const outcome = (this.#underWay.get(key) ?? Promise.resolve()).then(open, open)
    this.#underWay.set(key, outcome)
    return outcome.finally(() => this.#underWay.get(key) === outcome && this.#underWay.delete(key))
  }

  /** A sub-agent's goes on in its parent, and one that the agent has moved, under its new id. */
  async #resumable(conversation: ConversationRef): Promise<ConversationState> {
    let state = await this.#services.conversations.stateOf(conversation)
    if (!state?.updatedAt) throw new Error(HISTORY_WORDS.deleted)
    for (const seen = new Set<string>(); !seen.has(state.id);) {
      seen.add(state.id)
      const id: string | null = state.parentId ?? state.continuedIn
      const next: ConversationState | null =
        id === null ? null : await this.#services.conversations.stateOf({ ...conversation, id })
      if (next?.updatedAt) state = next
    }
    return state
  }

  /** The pane that a conversation was opened in, unless the user has switched that to another, or to an empty one. */
  #openedIn(key: string): Pane | undefined {
    const opened = this.#opened.get(key)
    const pane = opened && this.#services.workbench.pane(opened.paneId)
    return pane && (opened.id === null || opened.id === (pane.view.conversation?.id ?? pane.program.resume))
      ? pane
      : undefined
  }

  /** A restored pane that has yet to start the conversation, and so names none. Only it knows the agent's options. */
  #waitingWith({ agent, id }: ConversationRef): Pane | undefined {
    return this.#services.workbench.panes.find(({ saved: { spec, resume, guest }, view }) => {
      const held = spec.kind === 'agent' ? { agent: spec.agent, resume } : spec.kind === 'shell' ? guest : null
      return view.conversation === null && held?.agent === agent && held.resume === id
    })
  }

  async #open(
    key: string,
    request: ResumeRequest,
    state: ConversationState,
    signal: AbortSignal,
  ): Promise<ResumeOutcome> {
    const services = this.#services
    const { agents, workbench, run } = services
    const { conversation, folder, focus } = request
    const host = run.hosts.get(conversation.account.hostId)
    const goTo = ({ id: paneId }: Pane): ResumeOutcome => {
      if (focus) workbench.arrange((before) => focusPane(before, paneId))
      return { paneId, note: null }
    }
    const holder = workbench.paneWith(conversation) ?? this.#openedIn(key) ?? this.#waitingWith(conversation)
    if (holder && holder.state !== 'ended' && holder.state !== 'dormant')
      return { ...goTo(holder), note: await acceptOffer(holder, state.folder) }
    if (holder?.saved.spec.kind === 'agent' && !folder && (await folderExists(host, holder.saved.cwd))) {
      holder.start()
      return goTo(holder)
    }

    const own = state.folder !== null && (await folderExists(host, state.folder)) ? state.folder : null
    const chosen = folder === undefined ? null : await workbench.openFolder(folder, focus)
    const cwd = !chosen || (own && isWithin(own, chosen.path)) ? own : chosen.path
    if (cwd === null) return { lostFolder: state.folder, places: await placesFor(services, conversation, state) }
    const outside = host.outsidePath(cwd)
    const workspace = chosen ?? workbench.workspaceHolding(outside) ?? (await workbench.openFolder(outside, focus))

    const { spec, resume } = await agents.resuming(conversation, run.hosts.get(workspace.hostId))
    const { adapter, options } = agents.check(spec)
    const place = { host, cwd, hasMoved: cwd !== state.folder }
    const resuming = adapter.toResume ? await adapter.toResume(options, resume, place) : { options, isFork: false }
    signal.throwIfAborted()
    const isBound = agents.readers.some(({ agent, isBoundToFolder }) => agent === spec.agent && isBoundToFolder)
    if (!resuming || (isBound && place.hasMoved)) {
      const copy = { conversation, specAt: () => spec, prompt: null, otherWorkspace: async () => workspace.id, focus }
      const { paneId, note } = await continueElsewhere(services, { ...copy, mustMove: place.hasMoved }, signal)
      this.#opened.set(key, { paneId, original: state.id, id: null })
      return { paneId, note: `${HISTORY_WORDS.resumedAsNew}\n${note}` }
    }
    const opening = { workspaceId: workspace.id, spec: { ...spec, options: resuming.options }, resume, cwd, focus }
    const pane = await workbench.openPane(opening)
    this.#opened.set(key, { paneId: pane.id, original: state.id, id: resuming.isFork ? null : state.id })
    return goTo(pane)
  }
}

/** Accepts a shell's offer to resume, unless that would lose an option or a typed line, or change the folder. Then it says so. */
async function acceptOffer(pane: Pane, folder: string | null): Promise<string | null> {
  const offer = pane.view.banners.find((banner) => banner.kind === 'resume-offer')
  if (!offer || pane.view.conversation) return null
  await pane.noteWorkingFolder()
  if (offer.missing || pane.status.hasDraft || pane.saved.cwd !== folder) return HISTORY_WORDS.offered
  return pane.act({ type: 'accept-offer' }).then(
    () => null,
    (error: unknown) => `${HISTORY_WORDS.offered}\n${messageOf(error)}`,
  )
}
