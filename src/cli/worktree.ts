import { type Command, InvalidArgumentError, Option } from 'commander'
import { CHILD_ID_VARIABLE } from '../main/hosts/host.ts'
import type { Shutdown } from '../main/process/shutdown.ts'
import { pathList } from '../shared/removal.ts'
import { baseName } from '../shared/words/changes.ts'
import { listText, obstacleText, RESTORE_WORDS, workText } from '../shared/words/removal.ts'
import { MOST_ATTEMPTS, type WorktreeSummary } from '../shared/workspace.ts'
import { parseCount } from './arguments.ts'
import { EXIT, logToStderr } from './context.ts'
import { inApp } from './running-app.ts'
import { columns, printable } from './text.ts'
import { runUndoable } from './undoable-call.ts'
import { type MergeOptions, mergeWorktree } from './worktree-merge.ts'
import { newWorktree, type NewOptions } from './worktree-new.ts'

interface RemoveOptions {
  discard?: boolean
  deleteBranch?: boolean
  merged?: boolean
}

const here = (): { where: { folder: string } } => ({ where: { folder: process.cwd() } })

export function addWorktreeCommands(
  program: Command,
  finish: (command: Promise<number>) => Promise<void>,
  shutdown: Shutdown,
): void {
  const worktree = program
    .command('worktree')
    .description('make, merge, remove and restore worktrees of this repository in the running app')
  const named = (verb: string): Command => worktree.command(verb).argument('<branch>', "the worktree's branch")
  named('new')
    .description('make a worktree on a new or an existing branch, set it up, and print its folder')
    .argument('[args...]', "the agent's arguments, after --")
    .option('--from <ref>', 'where a new branch starts (default: HEAD)')
    .option('--submodules', 'check out its submodules too')
    .option(
      '--agent <id[,id...]>',
      "an agent to start in it, or a profile's name; each of several gets a worktree",
      (id, earlier?: string) => (earlier ? `${earlier},${id}` : id),
    )
    .option('--prompt <text>', "the agent's first message")
    .option(
      '--attempts <count>',
      'make this many for each agent, on new branches: BRANCH-1, BRANCH-2 or the next that are free',
      parseAttempts,
    )
    .option('--json', 'print JSON')
    .action((branch: string, args: string[], options: NewOptions) =>
      finish(newWorktree(shutdown, branch, args, options)),
    )
  worktree
    .command('list')
    .description("list this repository's worktrees, with their changes and whether they are merged")
    .option('--json', 'print JSON')
    .action(({ json }: { json?: boolean }) => finish(list(json)))
  named('merge')
    .description("commit a worktree's uncommitted work and merge it into its base, all or nothing")
    .option('-m, --message <text>', 'the commit message, which uncommitted work needs')
    .option('--squash', 'put all of its work on the base as one commit')
    .option('--into <branch>', 'merge into this branch in place of the base')
    .option('--while-busy', 'even if an agent or a job is at work on the files')
    .action((branch: string, options: MergeOptions) => finish(mergeWorktree(shutdown, branch, options)))
  worktree
    .command('remove')
    .argument('[branch]', "the worktree's branch")
    .description("stop a worktree's panes and tasks, and delete it")
    .addOption(
      new Option('--merged', 'every merged worktree that Tender made, in place of a branch').conflicts('discard'),
    )
    .option(
      '--discard',
      'even if that ends a turn, a job or a task, or it has uncommitted work, which restore brings back',
    )
    .option('--delete-branch', 'delete its branch too')
    .action((branch: string | undefined, options: RemoveOptions, command: Command) => {
      if ((branch === undefined) !== Boolean(options.merged)) command.error('error: give either a branch or --merged')
      return finish(branch === undefined ? removeMerged(options) : remove(branch, options))
    })
  named('restore')
    .description('undo the latest removal of a worktree, and print its folder')
    .action((branch: string) => finish(restore(shutdown, branch)))
}

async function list(json = false): Promise<number> {
  const worktrees = await inApp((call) => call('worktree.list', here()))
  console.log(json ? JSON.stringify(worktrees, null, 2) : worktreeTable(worktrees))
  return EXIT.success
}

/** One that is refused does not hold up the others. */
async function removeMerged(options: RemoveOptions): Promise<number> {
  // The command's own folder may be one of them, so the others are asked for in the repository's.
  const { repository, branches } = await inApp((call) => call('worktree.merged', here()))
  if (branches.length === 0) console.log('No worktree that Tender made here is merged.')
  const statuses: number[] = []
  for (const branch of branches) statuses.push(await remove(branch, options, { folder: repository }))
  return statuses.every((status) => status === EXIT.success) ? EXIT.success : EXIT.failed
}

async function remove(branch: string, options: RemoveOptions, where = here().where): Promise<number> {
  const { discard = false, deleteBranch = false, merged: onlyMerged } = options
  const childId = process.env[CHILD_ID_VARIABLE]
  const caller = childId ? { childId, pid: process.pid } : undefined
  const outcome = await inApp((call) =>
    call('worktree.remove', { where, branch, discard, onlyMerged, deleteBranch, caller }),
  )
  if (outcome.kind === 'refused') {
    const lines = outcome.reasons.map((reason) =>
      reason.kind === 'changes' && !reason.isNewer
        ? `${obstacleText(reason)} Add --discard to remove it anyway.\n${listText(reason.preview.work)}`
        : reason.kind === 'at-stake' && !discard && !onlyMerged
          ? `${obstacleText(reason)}\nAdd --discard to end it anyway.`
          : obstacleText(reason),
    )
    logToStderr([`The worktree ${onlyMerged ? `${branch} ` : ''}was not removed.`, ...lines].join('\n'))
    return EXIT.failed
  }
  const { preview, remarks = [] } = outcome
  console.log(
    preview ? RESTORE_WORDS.removed(branch) : 'Its folder had gone already, so it was only taken off the list.',
  )
  if (preview && workText(preview)) console.log(`Kept with it: ${workText(preview)}.\n${listText(preview.work)}`)
  if (preview?.ignored.count) console.log(`${RESTORE_WORDS.ignored}\n${listText(preview.ignored)}`)
  if (preview?.notKept.count) console.log(`${RESTORE_WORDS.notKept}\n${listText(preview.notKept)}`)
  for (const remark of remarks) logToStderr(remark)
  return remarks.length > 0 ? EXIT.failed : EXIT.success
}

function restore(shutdown: Shutdown, branch: string): Promise<number> {
  return inApp((call) =>
    runUndoable(shutdown, call, {
      start: (requestId) => call('worktree.restore', { ...here(), branch, requestId }),
      tooLateText: ({ path }) => `Restored already, and open in the window:\n${printable(path)}`,
      report({ path, remark }) {
        if (remark) logToStderr(remark)
        console.log(path)
        return EXIT.success
      },
    }),
  )
}

function worktreeTable(worktrees: WorktreeSummary[]): string {
  if (worktrees.length === 0) return 'This repository has no worktrees but its main one.'
  const rows = worktrees.map(({ branch, base, changes, port, path, state, ahead, behind }) =>
    [
      branch ?? '(detached)',
      baseName(base ?? '-'),
      changes ? `+${changes.added} −${changes.removed}` : '-',
      state,
      String(ahead ?? '-'),
      String(behind ?? '-'),
      String(port ?? '-'),
      path,
    ].map(printable),
  )
  const conflicts = worktrees
    .filter(({ state }) => state === 'conflicts')
    .map((one) => `\n\n${printable(one.branch ?? one.path)} would conflict in:\n${listText(pathList(one.conflicts))}`)
  return (
    columns([['BRANCH', 'BASE', 'CHANGES', 'STATE', 'AHEAD', 'BEHIND', 'PORT', 'FOLDER'], ...rows]) + conflicts.join('')
  )
}

function parseAttempts(text: string): number {
  if (parseCount(text) > MOST_ATTEMPTS) throw new InvalidArgumentError(`Tender makes at most ${MOST_ATTEMPTS} at once.`)
  return parseCount(text)
}
