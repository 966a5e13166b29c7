import type { reviewCalls } from '../../../shared/calls/review-calls.ts'
import { isFinished, type ReviewComment } from '../../../shared/review.ts'
import { REVIEW_WORDS, reviewPrompt } from '../../../shared/words/review.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function reviewHandlers({ reviews, changes, prompts }: Services): Handlers<keyof typeof reviewCalls> {
  const finishedIn = (workspaceId: string): ReviewComment[] => reviews.commentsOf(workspaceId).filter(isFinished)
  /** An agent whose workspace is a folder inside the repository must know where the paths count from. */
  const promptOf = (workspaceId: string, comments: ReviewComment[]): string => {
    const checkout = changes.lookOf(workspaceId)?.checkout
    return reviewPrompt(comments, checkout?.prefix ? checkout.top : null)
  }
  return {
    'review.add': ({ workspaceId, commentId, lines }) => reviews.add(workspaceId, commentId, lines),
    'review.edit': ({ workspaceId, commentId, ...edit }) => reviews.edit(workspaceId, commentId, edit),
    'review.mark': ({ workspaceId, file, isViewed }) => reviews.mark(workspaceId, file, isViewed),
    'review.style': () => reviews.style,
    'review.set-style': (style) => reviews.setStyle(style),
    async 'review.prompt'({ workspaceId }) {
      await reviews.refresh(workspaceId)
      return promptOf(workspaceId, finishedIn(workspaceId))
    },
    async 'review.send'({ workspaceId, to }) {
      // A comment that is written during a wait is for the next prompt.
      const ids = new Set(finishedIn(workspaceId).map(({ id }) => id))
      if (ids.size === 0) throw new Error(REVIEW_WORDS.nothingToSend)
      let sent: ReviewComment[] = []
      const compose = async (): Promise<string | null> => {
        await reviews.refresh(workspaceId)
        sent = finishedIn(workspaceId).filter(({ id }) => ids.has(id))
        return sent.length > 0 ? promptOf(workspaceId, sent) : null
      }
      return prompts.send({
        workspaceId,
        subject: 'review',
        to,
        compose,
        onTaken: () => reviews.removeSent(workspaceId, sent),
      })
    },
  }
}
