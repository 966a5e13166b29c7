import { lstatSync, readFileSync } from 'node:fs'
import { dirname, extname, isAbsolute, join, resolve } from 'node:path'
import type { Command, Environment } from '../host.ts'

/** What Windows can start without asking which program opens it, in the order that it tries. */
const RUNNABLE = ['.com', '.exe', '.bat', '.cmd']

/** Tender starts these with Node, when they are named in full. */
const SCRIPT = /\.[cm]?js$/i

/** CreateProcess takes no longer working folder, whatever the system's long-path setting. */
const LONGEST_WORKING_FOLDER = 258

/** The current folder is not searched, unlike in cmd.exe: a repository must not be able to supply `codex`. */
export function findProgram(name: string, env: Environment, cwd = '.'): string | null {
  const folders = (env.PATH ?? '').split(';').map((folder) => folder.replaceAll('"', ''))
  const stems = /[\\/]/.test(name)
    ? [resolve(cwd, name)]
    : folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, name))
  const added = SCRIPT.test(name) ? [...RUNNABLE, ''] : RUNNABLE
  const endings = RUNNABLE.includes(extname(name).toLowerCase()) ? [''] : added
  return stems.flatMap((stem) => endings.map((ending) => stem + ending)).find(isFile) ?? null
}

/** Rewrites a command so that CreateProcess can start it, and its arguments arrive as they are. */
export function startable(command: Command, cmdExe: string): Command {
  const { args, cwd, env } = command
  if (cwd.length > LONGEST_WORKING_FOLDER) {
    throw new Error(`Windows cannot start a program in ${cwd}: the path is over ${LONGEST_WORKING_FOLDER} characters.`)
  }
  const file = findProgram(command.file, env, cwd)
  if (!file) throw new Error(`The program ${command.file} was not found.`)
  if (SCRIPT.test(file)) return inNode(command, file, null)
  if (!/\.(cmd|bat)$/i.test(file)) return { ...command, file }

  const shim = readShim(file)
  if (shim) {
    const direct = { ...command, env: { ...env, ...shim.env } }
    if (shim.target.endsWith('.exe')) return { ...direct, file: shim.target }
    return inNode(direct, shim.target, findProgram(join(dirname(file), 'node.exe'), env))
  }
  // cmd.exe quotes unlike any other program, and Node and node-pty each add quotes, so the line goes in a variable.
  const line = [file, ...args].map((word) => quoteForBatch(word, file)).join(' ')
  return { cwd, file: cmdExe, args: ['/d', '/v:off', '/c', '%TENDER_BATCH%'], env: { ...env, TENDER_BATCH: line } }
}

/** How the shims of npm, pnpm and Yarn end: an optional Node, then the program beside them, then all arguments. */
const SHIM_CALL = /(?:^|"%_prog%"|\bnode(?:\.exe")?) *@?"%~?dp0%?\\([^"%]+\.(?:[cm]?js|exe))" +%\*\s*$/m

/** A batch file that sets anything else is somebody's own wrapper, and has to run. */
const OWN_SETTING = /\bSET +"?(?!(?:dp0|_prog|PATHEXT|NODE_PATH)=)\w+=/i

function readShim(file: string): { target: string; env: Environment } | null {
  const text = readFileSync(file, 'utf8')
  const relative = SHIM_CALL.exec(text)?.[1]
  if (!relative || OWN_SETTING.test(text)) return null
  const NODE_PATH = /\bSET "NODE_PATH=([^"%]+)"/.exec(text)?.[1]
  return { target: join(dirname(file), ...relative.split('\\')), env: NODE_PATH ? { NODE_PATH } : {} }
}

function inNode(command: Command, script: string, ownNode: string | null): Command {
  const file = ownNode ?? findProgram('node.exe', command.env)
  if (!file) throw new Error(`${command.file} needs Node.js, and node.exe is not on PATH.`)
  return { ...command, file, args: [script, ...command.args] }
}

/**
 * Quotes an argument for a batch file, and refuses one that cannot be quoted. A batch file may read its arguments again
 * any number of times, so no escape is safe for these characters.
 */
function quoteForBatch(word: string, file: string): string {
  if (/["%!\r\n]/.test(word)) {
    // The argument is not repeated, since it may hold a secret and this is logged.
    throw new Error(
      `${file} is a batch file, which cannot safely be given a line break or any of " % ! in an argument.`,
    )
  }
  return /^[\w./:\\-]+$/.test(word) ? word : `"${word.replace(/\\+$/, '$&$&')}"`
}

/**
 * Whether a path may be a program. A program from the Store is a link that only the system can follow, so links are not
 * followed.
 */
function isFile(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory()
  } catch {
    return false
  }
}

/** Splits a process's command line as the C runtime does. Backslashes are special only before a double quote. */
export function splitWindowsCommandLine(line: string): string[] {
  const words: string[] = []
  let word: string | null = null
  let isQuoted = false
  for (const [part, slashes, quotes] of `${line} `.matchAll(/(\\*)("+)|\\+|[ \t]|[^\\" \t]+/g)) {
    if (slashes !== undefined && quotes !== undefined) {
      word = (word ?? '') + '\\'.repeat(slashes.length >> 1) + '"'.repeat(slashes.length % 2)
      for (let left = quotes.length - (slashes.length % 2); left > 0; left--) {
        // Between quotes, two of them stand for one.
        if (isQuoted && left > 1) [word, left] = [`${word}"`, left - 1]
        else isQuoted = !isQuoted
      }
    } else if (isQuoted || part.trim() !== '') word = (word ?? '') + part
    else if (word !== null) {
      words.push(word)
      word = null
    }
  }
  return word === null ? words : [...words, word.slice(0, -1)]
}
