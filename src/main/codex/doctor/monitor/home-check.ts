import pLimit from 'p-limit'
import {
  type FileHolder,
  type Finding,
  needsAttention,
  panesInTheWay,
  type RepairProgress,
} from '../../../../shared/codex/findings.ts'
import type { CheckView } from '../../../../shared/codex/homes.ts'
import { mendText } from '../../../../shared/codex/words/checks.ts'
import { wordsOf } from '../../../../shared/codex/words/labels.ts'
import { messageOf } from '../../../../shared/errors.ts'
import type { Home } from '../../home/home.ts'
import { untilPathsChange } from '../../index/path-changes.ts'
import { copyLabels } from '../../labels/keep-labels.ts'
import { syncLabels } from '../../labels/sync-labels.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import { adviceFor } from '../advice.ts'
import { checkHome } from '../check-home.ts'
import { namedHolders, type NameOfPane } from '../file-holders.ts'
import { applyRemedy, mendHome, type MendOptions } from '../repair/mend-home.ts'
import { homeFingerprint } from './home-fingerprint.ts'

/** A check reads every database and starts Codex, and a home that is in use changes all the time. */
const RECHECK_MS = 180_000

export interface HomeCheckOptions {
  recovery: Recovery
  /** Ends all work, at shutdown. */
  signal: AbortSignal
  /** The shell for which a command on this home is quoted. */
  shellFor(home: Home): string
  nameOfPane: NameOfPane
  changed(): void
  /** Tells the user of something that was done without their asking, or that could not be done. */
  tell(tone: 'info' | 'warning', text: string): void
}

/** What the app knows of one home's health, and the repair that it is running there. */
export class HomeCheck {
  /** Located anew by each caller, as the config and the environment can change. */
  home: Home
  /** Set while names are being put back. Resolves once that has let go of the repair lock. */
  labelSync: Promise<void> | null = null
  readonly #options: HomeCheckOptions
  #findings: Finding[] | null = null
  #checked: { at: number; since: number; fingerprint: string } | null = null
  #fingerprintAtLastCopy = ''
  #checking: Promise<Finding[]> | null = null
  #next: Promise<Finding[]> | null = null
  #repair: RepairProgress | null = null
  #lastLabelsText = ''
  readonly #oneAtATime = pLimit(1)
  #isDisposed = false
  #watch = new AbortController()

  constructor(home: Home, options: HomeCheckOptions) {
    this.home = home
    this.#options = options
  }

  get view(): CheckView {
    // The index has a notice of its own.
    const others = this.#findings?.filter(({ kind }) => kind !== 'index-not-ready') ?? null
    return {
      key: this.home.key,
      findings: this.#isPartial && !others?.some(needsAttention) ? null : others,
      checkedAt: this.#checked?.at ?? null,
      activity: this.#repair ?? (this.#checking && { step: 'checking' }),
    }
  }

  /** The last check could not compare the files with an index, so it cannot say that nothing is wrong. */
  get #isPartial(): boolean {
    return this.#findings?.some(({ kind }) => kind === 'index-not-ready') ?? false
  }

  /** Gives the findings of a check that begins after the call. Callers that arrive meanwhile share the next one. */
  check(): Promise<Finding[]> {
    if (this.#checking) return (this.#next ??= this.#checking.then(() => ((this.#next = null), this.check())))
    this.#checking = this.#checkNow().finally(() => {
      this.#checking = null
      this.#options.changed()
    })
    this.#options.changed()
    return this.#checking
  }

  /** If the home's files have changed, copies its names and pins, and checks it again unless that was done lately. */
  async refresh(isReady: boolean): Promise<void> {
    if (this.#checking || this.#repair) return
    if (isReady && this.#isPartial) return void (await this.check())
    const fingerprint = await homeFingerprint(this.home)
    const last = this.#checked
    if (fingerprint === last?.fingerprint) return
    if (!last || performance.now() - last.since >= RECHECK_MS) await this.check()
    else if (fingerprint !== this.#fingerprintAtLastCopy) await this.#syncLabels()
    this.#fingerprintAtLastCopy = fingerprint
  }

  /** Applies every remedy that only adds. Never rejects. */
  mend(): Promise<void> {
    return this.#runRepair(async (options) => {
      const report = await mendHome(this.#options.recovery, this.home, options)
      const text = mendText(report, this.home.path)
      const tone = report.failed.length > 0 ? 'warning' : 'info'
      if (text) this.#options.tell(tone, adviceFor(this.#options.recovery.run, this.home, text))
      return report.findings
    })
  }

  /** Applies one finding's remedy. Only ever called on the user's word. Never rejects. */
  applyRemedy(finding: Finding): Promise<void> {
    if (finding.remedy.kind === 'automatic') return this.mend()
    return this.#runRepair((options) => applyRemedy(this.#options.recovery, this.home, finding, options))
  }

  /** Checks again if a remedy moves a file, since panes may have opened it or let go of it since the last check. */
  refreshHolders(): void {
    if (this.#findings?.some(({ remedy }) => remedy.kind === 'command' && remedy.file)) void this.check()
  }

  /** The panes that have the file of a finding's command open now, and that the finding does not name. */
  async newPanesInTheWay(finding: Finding): Promise<FileHolder[]> {
    const { recovery, nameOfPane } = this.#options
    const { remedy } = finding
    if (remedy.kind !== 'command' || !remedy.file) return []
    const holders = await namedHolders(recovery.run, this.home.host, remedy.file, nameOfPane)
    return holders.filter(({ pane }) => pane && !panesInTheWay(finding).includes(pane.id))
  }

  /** Stops watching the files of its findings. */
  dispose(): void {
    this.#isDisposed = true
    this.#watch.abort()
  }

  /** Repairs take turns. Each gives the findings that are left. */
  #runRepair(repair: (options: MendOptions) => Promise<Finding[]>): Promise<void> {
    const { signal, changed, tell, shellFor, nameOfPane } = this.#options
    const onProgress = (progress: RepairProgress | null): void => {
      this.#repair = progress
      changed()
    }
    return this.#oneAtATime(async () => {
      onProgress({ step: 'checking' })
      try {
        await this.#accept(await repair({ signal, onProgress, nameOfPane, shell: shellFor(this.home) }))
      } catch (error) {
        if (!signal.aborted) tell('warning', `Tender could not mend ${this.home.path}. ${messageOf(error)}`)
      }
      onProgress(null)
    })
  }

  /** Never rejects. */
  async #checkNow(): Promise<Finding[]> {
    const { recovery, signal, shellFor, nameOfPane } = this.#options
    const { home } = this
    const before = this.#checked
    try {
      // First, since a finding may have the user set the index aside.
      await copyLabels(recovery.run, home)
      const fingerprint = await homeFingerprint(home)
      const findings = await checkHome(recovery, home, { depth: 'full', shell: shellFor(home), nameOfPane, signal })
      // A repair that has ended meanwhile has newer findings.
      if (this.#checked === before) await this.#accept(findings, fingerprint)
    } catch (error) {
      this.#log('check', error)
    }
    return this.#findings ?? []
  }

  async #accept(findings: Finding[], fingerprint?: string): Promise<void> {
    const now = { at: Date.now(), since: performance.now() }
    this.#checked = { ...now, fingerprint: fingerprint ?? (await homeFingerprint(this.home)) }
    this.#findings = findings
    this.#watchFindings(findings)
    void this.#syncLabels()
  }

  /** Copies names and pins, and puts back those that are lost. It may have to wait for the index, so no check waits for it. */
  async #syncLabels(): Promise<void> {
    if (this.labelSync || this.#options.signal.aborted) return
    await (this.labelSync = this.#syncLabelsNow().finally(() => (this.labelSync = null)))
  }

  async #syncLabelsNow(): Promise<void> {
    const { recovery, signal, tell } = this.#options
    const report = await syncLabels(recovery, this.home, { signal }).catch((error: unknown) =>
      this.#log('put names back in', error),
    )
    const text = report ? `${this.home.path}: ${wordsOf(report)}` : ''
    // A refusal comes up at every check, and is told once.
    if (report && (report.refused === 0 || text !== this.#lastLabelsText))
      tell(report.refused > 0 ? 'warning' : 'info', text)
    this.#lastLabelsText = text
  }

  #log(what: string, error: unknown): void {
    if (!this.#options.signal.aborted) this.#options.recovery.run.log(`Could not ${what} ${this.home.path}`, error)
  }

  /** Checks again as soon as the user has mended a named file by hand, so that a finding does not outlive its cause. */
  #watchFindings(findings: Finding[]): void {
    this.#watch.abort()
    const paths = findings
      .filter((finding) => needsAttention(finding) && !finding.fixable)
      .flatMap(({ paths, remedy }) => (remedy.kind === 'command' && remedy.file ? [...paths, remedy.file] : paths))
    // Reading a distro would keep it awake.
    if (this.#isDisposed || paths.length === 0 || this.home.host.id !== 'local') return
    this.#watch = new AbortController()
    untilPathsChange(this.home.host, paths, this.#watch.signal).then(
      async () => {
        const { recovery, signal } = this.#options
        if (signal.aborted) return
        // A database that has been moved away is built again before anything else can be said of the home.
        await (await recovery.supervisorOf(this.home)).want({ retry: true })
        await this.check()
      },
      () => {},
    )
  }
}
