import { existsSync } from 'node:fs'
import { Command, CommanderError } from 'commander'
import { version } from '../../package.json'
import { CallError } from '../main/app/calls.ts'
import { installationAt } from '../main/app/installation.ts'
import { CodexError } from '../main/codex/home/failure.ts'
import { Shutdown } from '../main/process/shutdown.ts'
import { failureNotice } from '../shared/codex/words/failure-notices.ts'
import { messageOf } from '../shared/errors.ts'
import { parseFolder, parsePort, withoutArgument } from './arguments.ts'
import { codex, type CodexOptions } from './codex.ts'
import { EXIT, logToStderr, newContext } from './context.ts'
import { doctor, type DoctorOptions } from './doctor.ts'
import { addHistoryCommands } from './history.ts'
import { addNotifyCommand } from './notify.ts'
import { type Launcher, open, type OpenOptions } from './open.ts'
import { addPaneCommands } from './pane.ts'
import { recover, type RecoverOptions } from './recover.ts'
import { noticeText } from './status-report.ts'
import { status } from './status.ts'
import { addTaskCommands } from './task.ts'
import { addWorktreeCommands } from './worktree.ts'

const HOME_HELP = 'the Codex home (default: CODEX_HOME, or ~/.codex)'

export async function main(argv: string[], launcher: Launcher): Promise<void> {
  const shutdown = new Shutdown(logToStderr, (code) => process.stdout.write('', () => process.exit(code)))
  shutdown.listen()
  const context = newContext(installationAt(__dirname), shutdown)
  const finish = async (command: Promise<number>): Promise<void> => shutdown.end(await command)

  const program = new Command('tender')
    .description('Terminal panes for coding agents. It also gets Codex working again when its history index is stuck.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(withoutArgument(text)) })
  program
    .command('open', { isDefault: isForOpen(argv) })
    .description('run the app in the foreground')
    .argument('[folder]', 'a folder to open as a workspace')
    .option('--remote-debugging-port <port>', 'accept DevTools Protocol clients on loopback', parsePort)
    .action((folder: string | undefined, options: OpenOptions) => finish(open(context, launcher, folder, options)))
  program
    .command('status')
    .description("show the state of Codex's history index, and change nothing")
    .option('--home <dir>', HOME_HELP, parseFolder)
    .option('--json', 'print JSON')
    .action((options: { home?: string; json?: boolean }) => finish(status(context, options)))
  program
    .command('doctor')
    .description('check a Codex home, and say how to mend what is wrong')
    .option('--home <dir>', HOME_HELP, parseFolder)
    .option('--fix', 'have Codex mend what it can without changing a conversation')
    .option('--json', 'print JSON')
    .action((options: DoctorOptions) => finish(doctor(context, options)))
  program
    .command('recover')
    .description('have Codex finish an interrupted index, and add the conversations that it lacks')
    .option('--home <dir>', HOME_HELP, parseFolder)
    .option('--json', 'print one JSON event a line')
    .option(
      '--rebuild',
      'let Codex rebuild a damaged database, and put back the names, and the pins and goals that Tender has a copy of',
    )
    .option('--release-lock', 'release the lock of a Tender that cannot be checked, such as one on another host')
    .action((options: RecoverOptions) => finish(recover(context, options)))
  program
    .command('codex')
    .description('run Codex in this terminal, once its history index is ready')
    .usage('[--now] [--start-anyway] -- [args...]')
    .argument('[args...]', "Codex's own arguments")
    .option('--now', 'do not wait: if the index is not ready, start on a stand-by')
    .option('--start-anyway', 'start on a damaged database, which Codex may go on using or rebuild')
    .passThroughOptions()
    .action((args: string[], options: CodexOptions) => finish(codex(context, args, options)))
  addPaneCommands(program, finish)
  addHistoryCommands(program, finish, context)
  addNotifyCommand(program, finish)
  addTaskCommands(program, finish)
  addWorktreeCommands(program, finish, shutdown)

  try {
    await program.parseAsync(argv, { from: 'user' })
  } catch (error) {
    if (!shutdown.begun) await shutdown.end(report(error))
  }
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.wrongCall
  if (!(error instanceof CodexError)) {
    logToStderr(messageOf(error))
    return error instanceof CallError && error.kind === 'bad-input' ? EXIT.wrongCall : EXIT.failed
  }
  logToStderr(`${error.message}\n${noticeText(failureNotice(error.failure))}`)
  return error.failure.kind === 'home-missing' ? EXIT.wrongCall : EXIT.failed
}

/** Whether a first word that is no command is meant for `tender open`. Any other is a mistyped command. */
function isForOpen([first]: string[]): boolean {
  return first === undefined || /^-|[\\/]/.test(first) || existsSync(first)
}
