import * as z from 'zod'
import type { MergeOutcome, MergePreview } from '../merging.ts'
import type { RemovedContents, RemovalOutcome, SizedWorktree } from '../removal.ts'
import { agentSpecSchema } from '../schemas/panes.ts'
import { MOST_ATTEMPTS, type StartingPoint, type WorktreeChoices, type WorktreeSummary } from '../workspace.ts'
import { agreed, anyCall, id, nothing, path, socketCall, windowCall } from './fields.ts'

/** As the user typed it. What is wrong with it is said in Tender's own words. */
const typed = z.string().max(10_000)

/** A workspace, or any folder of a repository. */
const where = z.strictObject({ workspaceId: id }).or(z.strictObject({ folder: path }))

const named = z.strictObject({ where, branch: typed })
const removed = z.strictObject({ id, hostId: id, repository: path, branch: typed })
/** `requestId` is for `worktree.cancel`, and for `worktree-progress`. */
const merging = { message: z.string().max(100_000), requestId: id }
const restored = z.custom<{ path: string; remark: string | null }>()

export const worktreeCalls = {
  'worktree.choices': windowCall(z.strictObject({ where }), z.custom<WorktreeChoices>()),
  /** `from` is the workspace's HEAD by default. `branch` is for a single worktree, whose branch may exist. */
  'worktree.starting-point': anyCall(
    z.strictObject({ where, from: typed.optional(), branch: typed.optional() }),
    z.custom<StartingPoint>(),
  ),
  /** Several attempts get new branches: `BRANCH-1`, `BRANCH-2`, or the next that are free. */
  'worktree.new': anyCall(
    named.extend({
      /** For `worktree.cancel`. With one, the caller is sent `worktree-progress`. */
      requestId: id.optional(),
      from: typed.optional(),
      defaultFrom: typed.optional(),
      submodules: z.boolean().optional(),
      /** For each agent. */
      attempts: z.int().min(1).max(MOST_ATTEMPTS),
      agents: z.array(agentSpecSchema).max(MOST_ATTEMPTS).optional(),
      prompt: z.string().max(100_000).optional(),
      focus: z.boolean(),
    }),
    z.custom<{ path: string; setUpPaneId: string | null; warnings: string[] }[]>(),
  ),
  'worktree.cancel': anyCall(z.strictObject({ requestId: id })),
  'worktree.list': socketCall(z.strictObject({ where }), z.custom<WorktreeSummary[]>()),
  /** The merged ones that Tender made and has open. The one that `where` lies in comes last. */
  'worktree.merged': socketCall(z.strictObject({ where }), z.custom<{ repository: string; branches: string[] }>()),
  /** `discard` agrees to lose the files, and to end the work, that are there at this moment. */
  'worktree.remove': socketCall(
    named.extend({
      discard: z.boolean(),
      onlyMerged: z.boolean().optional(),
      deleteBranch: z.boolean(),
      caller: z.strictObject({ childId: z.string(), pid: z.int() }).optional(),
    }),
    z.custom<RemovalOutcome>(),
  ),
  /** What a commit would take, and with `merges` where it would be merged. */
  'worktree.ask-to-merge': windowCall(
    z.strictObject({ workspaceId: id, merges: z.boolean() }),
    z.custom<MergePreview>(),
  ),
  /** Commits what the preview showed, and merges it unless `how` is `commit`. */
  'worktree.merge': windowCall(
    z.strictObject({ workspaceId: id, how: z.enum(['commit', 'merge', 'squash']), consent: typed, agreed, ...merging }),
    z.custom<MergeOutcome>(),
  ),
  /** The same for a command, with the work that is there at this moment. */
  'worktree.merge-branch': socketCall(
    named.extend({
      squash: z.boolean(),
      into: typed.optional(),
      whileBusy: z.boolean(),
      callerId: z.string().optional(),
      ...merging,
    }),
    z.custom<MergeOutcome>(),
  ),
  /** Opens a pane that pushes the workspace's branch, or the one that is named. */
  'worktree.push': windowCall(z.strictObject({ workspaceId: id, branch: typed.optional() })),
  /** Those of every open repository. */
  'worktree.removed': windowCall(nothing, z.custom<SizedWorktree[]>()),
  'worktree.kept': windowCall(removed, z.custom<RemovedContents>()),
  /** Deletes one for good, and gives null. If more `commits` would be lost than were shown, it gives the contents. */
  'worktree.forget': windowCall(removed.extend({ commits: z.int() }), z.custom<RemovedContents | null>()),
  'worktree.undo': windowCall(removed, restored),
  /** Restores the latest removal of that branch. `requestId` is for `worktree.cancel`. */
  'worktree.restore': socketCall(named.extend({ requestId: id.optional() }), restored),
}
