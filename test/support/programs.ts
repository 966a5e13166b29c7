// Small Node programs for tests to run, since no shell or tool is on all three systems. Their source can use `args`,
// and all that program-globals.cjs defines.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isWindows } from './systems.ts'
import { tempFolder } from './temp-folder.ts'

export type Words = [file: string, ...args: string[]]

const GLOBALS = join(import.meta.dirname, 'program-globals.cjs')

/** The command that runs `source`. */
export function node(source: string, ...args: string[]): Words {
  return [process.execPath, '-r', GLOBALS, '-e', `const args = process.argv.slice(1); ${source}`, '--', ...args]
}

/** Runs until it is stopped. */
export const IDLE = node('stay()')

/** Runs until it reads a line, or its input ends. */
export const READER = node('readLine()')

/** Source text that makes a program outlive every signal but SIGKILL. */
export const STUBBORN = "for (const name of ['SIGHUP', 'SIGTERM']) process.on(name, () => {})"

/** Writes its PID to the file `name` once `prelude` has run, and then runs until it is stopped. */
export function nodeJob(name: string, prelude = ''): Words {
  return node(`${prelude}; notePid(${JSON.stringify(name)}); stay()`)
}

/** Source text that starts a child, and keeps the program alive for as long as that runs. */
export function spawning([file, ...args]: Words, options: object = { stdio: 'inherit' }): string {
  return `child_process.spawn(${[file, args, options].map((part) => JSON.stringify(part)).join(', ')})`
}

/** The command that runs a shell script, for a test that is marked as POSIX only. */
export function bash(script: string, ...args: string[]): Words {
  return ['bash', '-c', script, ...args]
}

/** A line that runs `source`, whether it is typed into bash, zsh, PowerShell or one of Tender's own fields. */
export function typed(source: string): string {
  const file = join(tempFolder(), 'a.cjs')
  writeFileSync(file, asFile(source))
  return `node '${file}'`
}

/** A line that runs a command in the system's shell. No word may hold a single quote. */
export function shellLine(...words: Words): string {
  return `${isWindows ? '& ' : ''}${words.map((word) => `'${word}'`).join(' ')}`
}

/** How the system's shell spells the last program's exit status. */
export const LAST_STATUS = isWindows ? '$LASTEXITCODE' : '$?'

/** Installs `source` as npm would install a command, and gives the file to run. It needs `node` on PATH. */
export function writeProgram(folder: string, name: string, source: string): string {
  const path = join(folder, name)
  if (!isWindows) {
    writeFileSync(path, `#!/usr/bin/env node\n${asFile(source)}`, { mode: 0o755 })
    return path
  }
  writeFileSync(`${path}.cjs`, asFile(source))
  writeFileSync(`${path}.cmd`, `@node "%~dp0\\${name}.cjs" %*\r\n`)
  return `${path}.cmd`
}

function asFile(source: string): string {
  return `require(${JSON.stringify(GLOBALS)})\nconst args = process.argv.slice(2)\n${source}\n`
}
