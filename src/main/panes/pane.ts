import { EventEmitter } from 'node:events'
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type AgentEvent, type AgentSignal, NO_STATUS, nextStatus } from '../../shared/agent-status.ts'
import { messageOf } from '../../shared/errors.ts'
import { SYSTEM_HOME_ID } from '../../shared/homes.ts'
import type { PanePhase, PaneView, Size } from '../../shared/panes.ts'
import { isTransient } from '../../shared/start-failures.ts'
import { paneKindName } from '../../shared/words/panes.ts'
import type { Workspace } from '../../shared/workspace.ts'
import { CodexError } from '../codex/failure.ts'
import type { Host } from '../hosts/host.ts'
import { workingFolderOf } from '../hosts/working-folder.ts'
import { HomeRemoved } from '../recovery/homes/homes.ts'
import { CodexProgram } from '../agents/codex/codex-program.ts'
import { untilMended } from '../agents/codex/failed-start.ts'
import { PaneDiagnosis } from '../agents/codex/pane-diagnosis.ts'
import { PaneOutput } from './pane-output.ts'
import { PaneProcess } from './pane-process.ts'
import type { PaneServices } from './pane-services.ts'
import { commandProgram, type Program, shellProgram } from './program.ts'
import type { SavedPane } from './saved-pane.ts'

/** The waits between starts, once the user has asked to retry after a lock or a migration race. */
const RETRY_DELAYS_MS = [1000, 2000, 4000, 8000]

/** Undoes what a program that ended abruptly may have left on: the alternate screen, the mouse, colours, the cursor. */
const FRESH_LINE = '\x1b7\x1b[?1047l\x1b[?1000;1002;1003;1006l\x1b[r\x1b8\x1b[!p\r\n'

/** A shell's profile prints in bursts. Text typed too early is still read, and is only shown twice. */
const PROMPT_QUIET_MS = 300

const TERMINAL_VARIABLES = { TERM: 'xterm-256color', COLORTERM: 'truecolor', TERM_PROGRAM: 'Tender' }

/** Emits `change` when its view or saved form has changed, `output` for each piece, and `attention` with a new state. */
export class Pane extends EventEmitter<{ change: []; output: []; attention: [] }> {
  readonly id: string
  readonly workspace: Workspace
  readonly host: Host
  readonly output: PaneOutput
  readonly diagnosis: PaneDiagnosis
  readonly codex: CodexProgram | null
  unseen = false
  readonly #services: PaneServices
  readonly #program: Program
  #saved: SavedPane
  #phase: PanePhase = { kind: 'dormant' }
  #agent = NO_STATUS
  #process: PaneProcess | null = null
  #life = { abort: new AbortController(), over: Promise.resolve() }

  constructor(saved: SavedPane, workspace: Workspace, services: PaneServices, scrollback = '') {
    super()
    const { id, spec, conversation } = saved
    const changed = (): void => void this.emit('change')
    const host = services.recovery.run.hosts.get(workspace.hostId)
    this.id = id
    this.workspace = workspace
    this.host = host
    this.#saved = saved
    this.#services = services
    this.output = new PaneOutput((paused) => this.#process?.pty.throttle(paused), scrollback)
    this.diagnosis = new PaneDiagnosis(
      { host, homeId: spec.kind === 'codex' ? spec.homeId : SYSTEM_HOME_ID },
      services,
      changed,
    )
    if (spec.kind === 'codex') this.#program = new CodexProgram(spec, conversation, host, services, changed)
    else this.#program = spec.kind === 'shell' ? shellProgram(host, services) : commandProgram(spec, host, services)
    this.codex = this.#program instanceof CodexProgram ? this.#program : null
  }

  get saved(): SavedPane {
    return { ...this.#saved, conversation: this.codex?.conversation ?? null }
  }

  get view(): PaneView {
    const { id, spec, name } = this.#saved
    const { unseen, diagnosis, codex } = this
    const standBy = codex?.standByView ?? null
    return {
      id,
      workspaceId: this.workspace.id,
      spec,
      name,
      phase: this.#phase,
      agent: this.#agent,
      unseen,
      diagnosis: diagnosis.view,
      standBy,
    }
  }

  get process(): PaneProcess | null {
    return this.#process
  }

  /** Starts the program, after ending any that runs. */
  start(): void {
    const retrying = this.#phase.kind === 'failed' && isTransient(this.#phase.failure.kind)
    const previous = this.stop()
    const abort = new AbortController()
    this.#life = { abort, over: previous.then(() => this.#live(abort.signal, retrying ? RETRY_DELAYS_MS : [])) }
    this.#show({ kind: 'starting' })
  }

  /** Ends the program, or the wait for it, and resolves once it has been joined. */
  async stop(): Promise<void> {
    const { abort, over } = this.#life
    abort.abort()
    this.diagnosis.dismiss()
    await this.#process?.stop()
    await over
  }

  rename(name: string): void {
    this.#update({ name: name || null })
  }

  resize(size: Size): void {
    this.#process?.pty.resize(size)
    this.#update({ size })
  }

  write(data: string | Buffer, typed: boolean): void {
    if (!this.#process) return
    this.#process.pty.write(data)
    if (!typed) return
    // An agent that is killed cannot withdraw its status. A line for the shell itself shows that it has gone.
    const toShell = data === '\r' && this.#agent.exact && this.#process.shellHasTerminal
    if (data === '\r' && this.#saved.spec.kind === 'shell') this.diagnosis.lookForWaitingCodex(this.#process)
    this.#hear(toShell ? { type: 'gone' } : { type: 'typed' })
  }

  /** Types a line, without Enter, once a new shell has printed its prompt and fallen quiet. */
  typeAtPrompt(line: string): void {
    let timer: NodeJS.Timeout | undefined
    const type = (): void => {
      this.off('output', wait)
      this.write(line, false)
    }
    const wait = (): void => void (timer = timer?.refresh() ?? setTimeout(type, PROMPT_QUIET_MS))
    this.on('output', wait)
  }

  signal(signal: AgentSignal): void {
    if (signal.type === 'title') this.codex?.sawTitle(signal.text)
    if (this.#process) this.#hear(signal)
  }

  /** A shell is restored in the folder where it was left. */
  async noteWorkingFolder(): Promise<void> {
    const leader = this.#saved.spec.kind === 'shell' && this.#process?.child.record.leader
    const cwd = leader && (await workingFolderOf(this.host, leader.pid))
    if (cwd && cwd !== this.#saved.cwd) this.#update({ cwd })
  }

  async #live(signal: AbortSignal, retryDelays: number[]): Promise<void> {
    for (let attempt = 0; !signal.aborted; attempt++) {
      const ending = await this.#runOnce(signal).catch(phaseOfError)
      if (signal.aborted || ending === null) return
      const delay = ending.kind === 'failed' && isTransient(ending.failure.kind) ? retryDelays[attempt] : undefined
      if (ending.kind === 'failed' && delay !== undefined) {
        this.#show({ ...ending, retryAt: Date.now() + delay })
        await sleep(delay, undefined, { signal }).catch(() => {})
        continue
      }
      this.#end(ending)
      if (!(await untilMended(ending, this.host, this.#services, signal).catch(() => false))) return
      this.#show({ kind: 'starting' })
    }
  }

  /** Null if the process is no longer the pane's. */
  async #runOnce(signal: AbortSignal): Promise<PanePhase | null> {
    this.#agent = NO_STATUS
    const offset = this.output.offset
    const show = (phase: PanePhase): void => void (signal.aborted || this.#show(phase))
    const process = await this.#launch(signal, show).catch(async (error: unknown) => {
      await this.#program.finish?.(null, () => '', show)
      throw error
    })
    this.#process = process
    // Each of these may have changed while the child was being put on record.
    process.pty.resize(this.#saved.size)
    process.pty.throttle(this.output.paused)
    if (signal.aborted) void process.stop()
    else this.#show({ kind: 'running' })

    const exit = await process.ended
    this.#process = null
    const failed = await this.#program.finish?.(signal.aborted ? null : exit, () => this.output.textSince(offset), show)
    if (failed) return failed
    return exit && { kind: 'exited', exit, timedOut: process.timedOut }
  }

  async #launch(signal: AbortSignal, show: (phase: PanePhase) => void): Promise<PaneProcess> {
    const { host, workspace } = this
    const { spec, name } = this.#saved
    const cwd = existsSync(host.outsidePath(this.#saved.cwd)) ? this.#saved.cwd : workspace.path
    const { command, standBy } = await this.#program.prepare({ cwd, signal, show })
    const env = await this.#services.inWorkspace({ ...command.env, ...TERMINAL_VARIABLES }, workspace)
    signal.throwIfAborted()
    if (this.output.offset > 0) this.output.push(FRESH_LINE)

    const child = {
      host,
      command: { ...command, env },
      role: 'pane',
      subject: this.id,
      label: name ?? paneKindName(spec),
      standBy,
    } as const
    const timeLimit = spec.kind === 'command' ? spec.timeLimitSeconds : null
    return PaneProcess.start(
      this.#services.recovery.run.children,
      { ...child, workspace: workspace.path, admit: this.#services.admit(workspace) },
      {
        size: this.#saved.size,
        timeLimitMs: timeLimit && timeLimit * 1000,
        shell: spec.kind === 'shell' ? host.path.basename(command.file) : null,
        onOutput: (text) => {
          this.output.push(text)
          this.emit('output')
        },
      },
    )
  }

  #end(phase: PanePhase): void {
    this.#show(phase)
    if (this.#saved.spec.kind === 'shell') this.#agent = NO_STATUS
    else this.#hear({ type: 'exited', failed: phase.kind !== 'exited' || phase.exit.code !== 0 })
  }

  #hear(event: AgentEvent): void {
    const before = this.#agent
    const { state, message } = (this.#agent = nextStatus(before, event))
    if (state === before.state && message === before.message) return
    if (state === null || state === 'working') this.unseen = false
    else if (state !== before.state) this.emit('attention')
    this.emit('change')
  }

  #show(phase: PanePhase): void {
    this.#phase = phase
    this.emit('change')
  }

  #update(change: Partial<SavedPane>): void {
    this.#saved = { ...this.#saved, ...change }
    this.emit('change')
  }
}

function phaseOfError(error: unknown): PanePhase {
  if (error instanceof CodexError) return { kind: 'failed', failure: error.failure, retryAt: null, finding: null }
  if (error instanceof HomeRemoved) return { kind: 'home-removed', homeId: error.homeId }
  return { kind: 'not-started', cause: messageOf(error) }
}
