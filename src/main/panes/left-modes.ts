// A program that is killed inside a shell cannot turn its modes off, and few shells do it. Each mode is noted with who
// had the terminal when it was set, and is reset once that one has gone.
import type { Foreground, Holder } from './foreground.ts'
import { startOfUnfinishedEscape } from './screen/escapes.ts'
import { type Mode, modeChangesIn, RESETS } from './screen/modes.ts'

/** Time for the last output of a program that has ended, in which it may reset its own modes, to be read. */
const CHECK_DELAY_MS = 50

/** A check that lists processes and changes nothing is repeated no sooner. Nothing tells when a job is continued. */
const RECHECK_MS = 500

/** The shell prints its prompt as soon as its own child is dead, and the rest of the job may take a little longer. */
const CHECKS_AFTER_OUTPUT = 5

/** What would disturb the prompt while its program is stopped. That keeps its screen, which it may not draw again. */
const PAUSED_WHILE_STOPPED: Mode[] = ['mouse', 'focusReports', 'hiddenCursor']

/** No prompt keeps these on. ConPTY has a screen of its own, which Tender cannot take out of the alternate one. */
const NEVER_ON_AT_PROMPT: Mode[] =
  process.platform === 'win32' ? ['mouse'] : ['mouse', 'alternateScreen', 'hiddenCursor']

/** A prompt may have asked for these, and ConPTY asks for the first. */
const MAYBE_ON_AT_PROMPT: Mode[] = ['focusReports', 'bracketedPaste', 'cursorKeys', 'keypad', 'cursorShape']

/** A shell's function sets these with `tput`, which ends at once. They do no harm before the prompt. */
const KEPT_UNTIL_PROMPT: Mode[] = ['alternateScreen', 'hiddenCursor', 'scrollRegion', 'noWrap', 'characterSet']

/** Of a longer sequence that is unfinished, only its kind and its last character are kept. */
const UNFINISHED_CHARACTERS = 256

/** The most of a shell's output that is drawn again after the alternate screen has been left. */
const PROMPT_CHARACTERS = 8192

/** All up to the last move to a row, or to the alternate screen, which is no part of a prompt. */
const FULL_SCREEN_DRAWING = /^[^]*\x1b\[(?:[\d;]*[Hfd]|\?(?:47|1047|1049)h)/

/** Every sequence but those that colour, erase or move nearby. A query or a report must not be repeated. */
const NOT_DRAWING = /\x1b(?:[\]P][^\x07\x1b]*(?:\x07|\x1b\\)|\[(?![\d;:]*[mA-DGJK])[0-?]*[ -/]*[@-~]|[=>])|\x07/g

export class LeftModes {
  readonly #foreground: Foreground
  readonly #print: (text: string) => void
  readonly #modes = new Map<Mode, { setBy: string; owner: Holder }>()
  /** The modes of stopped jobs, to be set again when they have the terminal back. */
  readonly #paused = new Map<Holder, string>()
  /** What has been printed since the terminal last changed hands, while the alternate screen was on. */
  #recent: { holder: Holder | null; text: string } = { holder: null, text: '' }
  /** The sequence that the output ends in the middle of. Anything that was printed now would cut it short. */
  #unfinished = ''
  /** A shell that asks for bracketed paste does so only at its prompt. */
  #marksItsPrompt = false
  #timer: NodeJS.Timeout | undefined
  #isChecking = false
  #checksLeft = 0
  #hasEnded = false

  /** `print` adds to the pane's output. */
  constructor(foreground: Foreground, print: (text: string) => void) {
    this.#foreground = foreground
    this.#print = print
  }

  noteOutput(output: string): void {
    const text = this.#unfinished + output
    const rest = text.slice(startOfUnfinishedEscape(text, Infinity))
    this.#unfinished = rest.length > UNFINISHED_CHARACTERS ? rest.slice(0, 2) + rest.slice(-1) : rest
    let holder: Holder | undefined
    for (const [mode, setBy] of modeChangesIn(text)) {
      if (setBy === null) this.#modes.delete(mode)
      else this.#modes.set(mode, { setBy, owner: (holder ??= this.#foreground.holder()) })
      this.#marksItsPrompt ||= mode === 'bracketedPaste' && holder === 'shell'
    }
    if (this.#modes.has('alternateScreen')) {
      holder ??= this.#foreground.holder()
      const before = holder === this.#recent.holder ? this.#recent.text : ''
      this.#recent = { holder, text: (before + output).slice(-PROMPT_CHARACTERS) }
    }
    this.#checksLeft = CHECKS_AFTER_OUTPUT
    if (this.#modes.size > 0) this.#checkAfter(CHECK_DELAY_MS)
  }

  /** Whether this is a report of the mouse or the focus that would reach a shell which has not asked for it. */
  isStrayReport(input: string): boolean {
    const mode = /^\x1b\[[M<]/.test(input) ? 'mouse' : /^\x1b\[[IO]$/.test(input) ? 'focusReports' : null
    return mode !== null && this.#modes.get(mode)?.owner !== 'shell' && this.#foreground.holder() === 'shell'
  }

  stop(): void {
    this.#hasEnded = true
    clearTimeout(this.#timer)
  }

  #checkAfter(delayMs: number): void {
    if (this.#timer || this.#isChecking || this.#hasEnded) return
    this.#timer = setTimeout(() => void this.#checkAndPlanNext(), delayMs).unref()
  }

  async #checkAndPlanNext(): Promise<void> {
    this.#timer = undefined
    this.#isChecking = true
    const followsOutput = this.#checksLeft-- > 0
    // If the processes cannot be listed, they count as alive.
    const isUnsettled = await this.#check(followsOutput).catch(() => true)
    this.#isChecking = false
    const hasNewOutput = this.#checksLeft === CHECKS_AFTER_OUTPUT
    if (hasNewOutput && !isUnsettled) this.#checkAfter(CHECK_DELAY_MS)
    else if (this.#paused.size > 0 || (isUnsettled && this.#checksLeft > 0)) this.#checkAfter(RECHECK_MS)
  }

  /** True if it has listed processes, and has to look again: an owner lives, or it was no moment to print. */
  async #check(followsOutput: boolean): Promise<boolean> {
    const holder = this.#foreground.holder()
    const owners = new Set([...this.#modes.values()].map(({ owner }) => owner).concat(...this.#paused.keys()))
    let isUnsettled = false
    for (const owner of owners) {
      const mayBeBack = owner === holder && this.#paused.has(owner)
      if (!mayBeBack && !(followsOutput && this.#mayHaveLeft(owner, holder))) continue
      const state = await this.#foreground.stateOf(owner)
      if (this.#hasEnded) return false
      if (this.#foreground.holder() !== holder || this.#unfinished) return true
      isUnsettled ||= state !== 'gone'
      if (state === 'gone') {
        this.#paused.delete(owner)
        if (this.#mayHaveLeft(owner, holder)) this.#reset(owner)
      } else if (owner !== holder) this.#pause(owner, state === 'stopped' || holder === 'shell')
      else if (state === 'running') this.#resume(owner)
    }
    return isUnsettled
  }

  #mayHaveLeft(owner: Holder, holder: Holder): boolean {
    const mayBeAtPrompt = !this.#marksItsPrompt || this.#modes.has('bracketedPaste')
    const modes = this.#modesOf(owner)
    // What seems to be the shell's may be of a program that ended before its output was read, or that ran in `$(…)`.
    if (owner === 'shell')
      return holder === 'shell' && mayBeAtPrompt && modes.some((mode) => NEVER_ON_AT_PROMPT.includes(mode))
    if (owner === holder || holder === 'unnamed') return false
    return mayBeAtPrompt || modes.some((mode) => !KEPT_UNTIL_PROMPT.includes(mode))
  }

  #modesOf(owner: Holder): Mode[] {
    return (Object.keys(RESETS) as Mode[]).filter((mode) => this.#modes.get(mode)?.owner === owner)
  }

  #reset(owner: Holder): void {
    const isKept = (mode: Mode): boolean =>
      (owner === 'shell' && MAYBE_ON_AT_PROMPT.includes(mode)) ||
      (mode === 'alternateScreen' && process.platform === 'win32')
    const modes = this.#modesOf(owner).filter((mode) => !isKept(mode))
    if (modes.length === 0) return
    // The shell has drawn its prompt on the screen that now goes.
    const leavesScreen = modes.includes('alternateScreen')
    const { holder, text } = this.#recent
    const hasPrompt = leavesScreen && (holder !== owner || owner === 'shell')
    const prompt = hasPrompt ? text.replace(FULL_SCREEN_DRAWING, '').replace(NOT_DRAWING, '') : ''
    // The alternate screen is left in the way that it was entered, since only one of them has saved the cursor.
    const resets = modes.map((mode) =>
      mode === 'alternateScreen' ? this.#modes.get(mode)?.setBy.replace('h', 'l') : RESETS[mode],
    )
    this.#write(`${resets.join('')}\x1b[m\x1b]8;;\x07${prompt}`)
  }

  #pause(owner: Holder, isInBackground: boolean): void {
    const modes = this.#modesOf(owner).filter((mode) => PAUSED_WHILE_STOPPED.includes(mode))
    if (!isInBackground || modes.length === 0) return
    this.#paused.set(owner, modes.map((mode) => this.#modes.get(mode)?.setBy).join(''))
    this.#write(modes.map((mode) => RESETS[mode]).join(''))
  }

  #resume(owner: Holder): void {
    const sequences = this.#paused.get(owner)
    this.#paused.delete(owner)
    if (sequences) this.#write(sequences)
  }

  #write(sequences: string): void {
    this.#print(sequences)
    this.noteOutput(sequences)
  }
}
