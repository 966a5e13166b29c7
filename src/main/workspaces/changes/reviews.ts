import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { KEPT_DAYS } from '../../../shared/removal.ts'
import {
  type CommentedLines,
  type DiffStyle,
  MOST_COMMENTS,
  type Review,
  type ReviewComment,
} from '../../../shared/review.ts'
import { REVIEWS_FORMAT, type SavedReview, type SavedReviews } from '../../../shared/schemas/review.ts'
import { REVIEW_WORDS } from '../../../shared/words/review.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import type { Run } from '../../process/run.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import { UserStateFile } from '../../storage/user-state-file.ts'
import type { Workbench } from '../layout/workbench.ts'
import type { Changes } from './changes.ts'
import { commentPlacer } from './follow-comments.ts'
import { type Digests, viewedDigestOf } from './viewed-digest.ts'

/** Gathers the keys of a draft into one write. */
const SAVE_DELAY_MS = 200

/** As long as a removed worktree can be restored. */
const KEPT_MS = KEPT_DAYS * 86_400_000

type Parts = { run: Run; workbench: Workbench; changes: Changes }

/** What is known of a workspace's review only in this run. */
interface Following {
  revision: string | null
  digests: Digests
  inTurn: ReturnType<typeof pLimit>
}

/** Each workspace's unsent comments and viewed files. They are kept on disk, and follow the changes. */
export class Reviews extends EventEmitter<{ change: [] }> {
  readonly #parts: Parts
  readonly #file: UserStateFile<SavedReviews>
  readonly #following = new Map<string, Following>()
  readonly #saved: SavedReview[]
  #style: DiffStyle | undefined
  #saveTimer: NodeJS.Timeout | undefined
  #isClosed = false

  static async open(parts: Parts, warn: (text: string) => void): Promise<Reviews> {
    const { dataFolder, saves } = parts.run
    return new Reviews(
      parts,
      await UserStateFile.open(join(dataFolder, 'reviews.json'), REVIEWS_FORMAT, { saves, warn }),
    )
  }

  private constructor(parts: Parts, file: UserStateFile<SavedReviews>) {
    super()
    this.#parts = parts
    this.#file = file
    this.#saved = structuredClone(file.initial?.reviews ?? [])
    this.#style = file.initial?.style
    parts.changes.on('change', () => {
      for (const { id } of this.current) void this.#follow(id)
    })
  }

  get current(): Review[] {
    return this.#parts.workbench.arrangement.workspaces.flatMap((workspace) => {
      const saved = this.#saved.find((review) => isOf(review, workspace))
      return saved ? { id: workspace.id, comments: saved.comments, viewed: saved.viewed.map(({ path }) => path) } : []
    })
  }

  get style(): DiffStyle {
    return this.#style ?? { isWrapped: false, isSideBySide: false }
  }

  setStyle(style: DiffStyle): Promise<void> {
    this.#style = style
    return this.#save()
  }

  commentsOf(workspaceId: string): ReviewComment[] {
    return this.#reviewOf(workspaceId).comments
  }

  /** The file may have changed since its lines were shown, so the comment is placed again at once. */
  add(workspaceId: string, id: string, lines: CommentedLines): void {
    const comments = this.commentsOf(workspaceId)
    if (comments.length >= MOST_COMMENTS) throw new Error(REVIEW_WORDS.tooMany)
    this.#update(workspaceId, { comments: [...comments, { ...lines, id, text: '', draft: '', isOutdated: false }] })
    void this.#follow(workspaceId, true)
  }

  edit(workspaceId: string, id: string, { text, draft }: { text?: string; draft: string | null }): void {
    const comments = this.commentsOf(workspaceId)
      .map((comment) => (comment.id === id ? { ...comment, text: text ?? comment.text, draft } : comment))
      .filter((comment) => comment.text.trim() !== '' || comment.draft !== null)
    this.#update(workspaceId, { comments })
  }

  /** One that has been edited since stays, to be sent again. */
  removeSent(workspaceId: string, sent: ReviewComment[]): void {
    const texts = new Map(sent.map(({ id, text }) => [id, text]))
    const comments = this.commentsOf(workspaceId).filter(({ id, text, draft }) => texts.get(id) !== (draft ?? text))
    this.#update(workspaceId, { comments })
  }

  /** Marks a changed file as it is now. */
  mark(workspaceId: string, path: string, isViewed: boolean): Promise<void> {
    const { digests, inTurn } = this.#followingOf(workspaceId)
    return inTurn(async () => {
      const last = this.#parts.changes.lookOf(workspaceId)
      const isMarked = isViewed && last?.look.files.some((file) => file.path === path)
      const marks =
        last && isMarked ? [{ path, digest: await viewedDigestOf(last.checkout, last.look, path, digests) }] : []
      const others = this.#reviewOf(workspaceId).viewed.filter((mark) => mark.path !== path)
      this.#update(workspaceId, { viewed: [...others, ...marks] })
    })
  }

  /** Looks at the workspace, and places its comments. */
  async refresh(workspaceId: string): Promise<void> {
    await this.#parts.changes.summaryOf(workspaceId)
    await this.#follow(workspaceId, true)
  }

  /** Keeps a removed worktree's review until `bringBack`. */
  setAside(workspace: Workspace, removalId: string): Promise<void> {
    const review = this.#saved.find((one) => isOf(one, workspace))
    if (review) review.removalId = removalId
    return this.#save()
  }

  bringBack(removalId: string, folder: string): Promise<void> {
    const review = this.#saved.find((one) => one.removalId === removalId)
    if (review) Object.assign(review, { folder, removalId: undefined })
    this.emit('change')
    return this.#save()
  }

  endWith(shutdown: Shutdown): void {
    // After the prompts have ended, since one that arrives at the last moment takes its comments away.
    shutdown.add('stop-children', 'save the reviews', async () => {
      this.#isClosed = true
      await Promise.all([this.#save(), ...[...this.#following.values()].map(({ inTurn }) => inTurn(() => {}))])
    })
  }

  /** Never rejects. What cannot be read now stays as it is until the next change. */
  #follow(workspaceId: string, evenIfUnchanged = false): Promise<void> {
    const following = this.#followingOf(workspaceId)
    const follow = async (): Promise<void> => {
      const last = this.#isClosed ? null : this.#parts.changes.lookOf(workspaceId)
      if (!last || (last.look.revision === following.revision && !evenIfUnchanged)) return
      const { checkout, look } = last
      following.revision = look.revision
      const { comments, viewed: marks } = this.#reviewOf(workspaceId)
      const place = commentPlacer(checkout, look)
      const placements = new Map<string, Awaited<ReturnType<typeof place>>>()
      for (const comment of comments) placements.set(comment.id, await place(comment))
      const [viewed, changed] = [[] as SavedReview['viewed'], new Set(look.files.map(({ path }) => path))]
      for (const mark of marks)
        if (
          changed.has(mark.path) &&
          mark.digest === (await viewedDigestOf(checkout, look, mark.path, following.digests))
        )
          viewed.push(mark)
      const placed = this.commentsOf(workspaceId).map((comment) => ({ ...comment, ...placements.get(comment.id) }))
      this.#update(workspaceId, { comments: placed, viewed })
    }
    return following.inTurn(follow).catch((error: unknown) => {
      if (!this.#isClosed) this.#parts.run.log('Could not follow the comments of a review', error)
    })
  }

  #followingOf(workspaceId: string): Following {
    const following = this.#following.get(workspaceId) ?? { revision: null, digests: new Map(), inTurn: pLimit(1) }
    this.#following.set(workspaceId, following)
    return following
  }

  #reviewOf(workspaceId: string): SavedReview {
    const workspace = this.#parts.workbench.workspace(workspaceId)
    const { hostId, path: folder } = workspace
    return (
      this.#saved.find((review) => isOf(review, workspace)) ?? {
        hostId,
        folder,
        goneSince: null,
        comments: [],
        viewed: [],
      }
    )
  }

  #update(workspaceId: string, change: Partial<SavedReview>): void {
    const review = Object.assign(this.#reviewOf(workspaceId), change)
    if (!this.#saved.includes(review)) this.#saved.push(review)
    this.emit('change')
    if (!this.#isClosed) this.#saveTimer ??= setTimeout(() => void this.#save(), SAVE_DELAY_MS)
  }

  async #save(): Promise<void> {
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    if (this.#saved.length === 0 && !this.#style) return
    const { workspaces } = this.#parts.workbench.arrangement
    for (const review of this.#saved)
      review.goneSince = workspaces.some((one) => isOf(review, one)) ? null : (review.goneSince ?? Date.now())
    const isKept = ({ comments, viewed, goneSince }: SavedReview): boolean =>
      goneSince === null ? comments.length + viewed.length > 0 : comments.length > 0 && Date.now() - goneSince < KEPT_MS
    await this.#file.save({ reviews: this.#saved.filter(isKept).map((review) => ({ ...review })), style: this.#style })
  }
}

function isOf({ hostId, folder, removalId }: SavedReview, workspace: Workspace): boolean {
  return hostId === workspace.hostId && folder === workspace.path && removalId === undefined
}
