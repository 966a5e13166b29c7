import type { FindingKind } from '../../../../shared/codex/findings.ts'
import type { AppServer } from '../../app-server/app-server.ts'
import { clearGoal, givePreview, readConversation, refusalOf, scanHistory } from '../../app-server/index-calls.ts'
import type { Generation } from '../../home/codex-cli.ts'
import type { Home } from '../../home/home.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import type { RepairOptions } from '../../recovery/repair-lock.ts'
import { standByConversations } from '../../stand-by/pending-conversations.ts'
import { previewCandidates } from '../findings/hidden-conversations.ts'
import { type HistorySurvey, surveyHome } from '../survey/history-survey.ts'

/** A scan of this many files takes as long as reading one conversation by its id, which walks the history too. */
const FILES_SCANNED_PER_READ = 20

/** Old Codex's cursor counts in seconds, so a page's edge can hide a file. Pages of another size have other edges. */
const PAGE_SIZES = [100, 73]

/** One pass of Codex over what is wrong in an index. Safe to run again after a kill: each step surveys afresh. */
export class IndexRepair {
  /** Codex's first refusal of each kind of repair. */
  readonly refusals = new Map<FindingKind, string>()
  readonly #recovery: Recovery
  readonly #home: Home
  readonly #generation: Generation
  readonly #options: RepairOptions

  constructor(recovery: Recovery, home: Home, generation: Generation, options: RepairOptions) {
    this.#recovery = recovery
    this.#home = home
    this.#generation = generation
    this.#options = options
  }

  async run(server: AppServer, first: HistorySurvey): Promise<void> {
    let survey = first
    for (const limit of this.#generation === 'old' ? PAGE_SIZES : []) {
      if (survey.stale.length > 0) survey = await this.#scanFor('stale-paths', server, survey, limit)
    }
    const total = survey.missing.length
    if (total * FILES_SCANNED_PER_READ > survey.fileCount) survey = await this.#scanFor('missing-rows', server, survey)
    if (survey.missing.length > 0) {
      await this.#each('missing-rows', survey.missing, ({ id }) => readConversation(server, id), total)
      survey = await surveyHome(this.#recovery, this.#home)
    }

    const { listable, halfListed } = await previewCandidates({ home: this.#home, generation: this.#generation }, survey)
    const conversations = [...halfListed.map((id) => ({ id, title: null })), ...listable]
    await this.#each('unlisted', conversations, ({ id, title }) =>
      title === null ? clearGoal(server, id) : givePreview(server, id, title),
    )
  }

  /** Scans until every conversation that is wanted has gone by, and surveys again. */
  async #scanFor(
    kind: 'stale-paths' | 'missing-rows',
    server: AppServer,
    survey: HistorySurvey,
    limit = 100,
  ): Promise<HistorySurvey> {
    // A scan adds every file that it meets, also those that must wait.
    if (survey.deferred > 0 || (await standByConversations(this.#recovery.run, this.#home))) {
      if (kind === 'stale-paths') this.refusals.set(kind, 'That has to wait until no new conversation is open.')
      return survey
    }
    const files = kind === 'stale-paths' ? survey.stale : survey.missing
    const wanted = new Set(files.map(({ id }) => id))
    const total = wanted.size
    const scan = async (archived: boolean): Promise<void> => {
      const here = new Set(
        files.filter(({ path }) => /[\\/]archived_sessions[\\/]/.test(path) === archived).map(({ id }) => id),
      )
      if (here.size === 0) return
      for await (const ids of scanHistory(server, archived, limit)) {
        for (const id of ids) if (here.delete(id)) wanted.delete(id)
        this.#report(kind, total - wanted.size, total)
        if (here.size === 0) return
      }
    }
    this.#report(kind, 0, total)
    for (const archived of [false, true]) this.#recordRefusal(kind, await refusalOf(scan(archived)))
    return surveyHome(this.#recovery, this.#home)
  }

  async #each<T>(kind: FindingKind, items: T[], mend: (item: T) => Promise<void>, total = items.length): Promise<void> {
    for (const [at, item] of items.entries()) {
      this.#report(kind, total - items.length + at, total)
      this.#recordRefusal(kind, await refusalOf(mend(item)))
    }
  }

  #report(kind: FindingKind, done: number, total: number): void {
    this.#options.signal?.throwIfAborted()
    this.#options.onProgress?.({ step: 'mending', kind, done, total })
  }

  #recordRefusal(kind: FindingKind, refusal: string | null): void {
    if (refusal !== null && !this.refusals.has(kind)) this.refusals.set(kind, `Codex said: ${refusal}`)
  }
}
