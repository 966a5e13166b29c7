import type { Command } from 'commander'
import { parseCount, parseFolder } from './arguments.ts'
import type { Context } from './context.ts'
import type { ContinueOptions } from './history-continue.ts'
import type { SearchOptions } from './history-search.ts'

const DEFAULT_LIMIT = 20

/** Each loads its code when it is run, so that no other command pays for the readers. */
export function addHistoryCommands(
  program: Command,
  finish: (command: Promise<number>) => Promise<void>,
  context: Context,
): void {
  const history = program.command('history').description('find and read the conversations of all your agents')
  history
    .command('search')
    .description('list the conversations that hold all the words, or else the latest')
    .argument('[words...]', 'words, or their beginnings; put -- before one that starts with -')
    .option('--agent <id>', "only this agent's")
    .option('--folder <dir>', 'only those in this folder, in folders inside it, and in its worktrees', parseFolder)
    .option('--limit <n>', 'how many to list', parseCount, DEFAULT_LIMIT)
    .option('--json', 'print JSON')
    .action(async (words: string[], options: SearchOptions) =>
      finish((await import('./history-search.ts')).search(context, words.join(' '), options)),
    )
  history
    .command('show')
    .description('print a conversation as Markdown')
    .argument('<id>', "the conversation's id, or a unique start of it")
    .option('--json', 'print JSON')
    .action(async (id: string, options: { json?: boolean }) =>
      finish((await import('./history-show.ts')).show(context, id, options)),
    )
  history
    .command('resume')
    .description("open a conversation in a pane, or find the pane that has it, and print the pane's id")
    .argument('<id>', "the conversation's id, or a unique start of it")
    .option('--workspace <dir>', 'the folder to go on in, in place of its own', parseFolder)
    .action(async (id: string, options: { workspace?: string }) =>
      finish((await import('./history-resume.ts')).resume(id, options)),
    )
  history
    .command('continue')
    .description("start a new conversation that has been given this one, and print the pane's id")
    .argument('<id>', "the conversation's id, or a unique start of it")
    .requiredOption('--agent <id>', 'codex, claude, gemini, opencode, or one of your profiles')
    .option('--home <dir>', "the account to continue on: a Codex home, or the agent's own folder", parseFolder)
    .option('--prompt <text>', 'what it is to do next')
    .action(async (id: string, options: ContinueOptions) =>
      finish((await import('./history-continue.ts')).continueElsewhere(id, options)),
    )
}
