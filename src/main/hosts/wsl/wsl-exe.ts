import { join } from 'node:path'
import type { Command, Environment } from '../host.ts'
import { ownEnvironment } from '../own-environment.ts'
import { query, QUERY_TIMEOUT_MS, type System } from '../query.ts'
import { systemText } from '../system-text.ts'

/** Distros that other programs keep for themselves, and that have no shell for a person. */
const INTERNAL = /^(docker|rancher)-desktop/

/**
 * wsl.exe's command line loses empty arguments and some quotes, and Windows would merge variables that differ in
 * case. So the folder, the variables and the command cross as numbered words, each behind one spare character.
 */
const UNPACK = `
words=()
for ((i = 0; i < TENDER_WORDS; i++)); do name=TENDER_WORD_$i; words+=("\${!name:1}"); unset "$name"; done
set -- "\${words[@]}"
unset TENDER_WORDS words name i
cd -- "$1" || exit 126
shift
while [ "$1" != -- ]; do export -- "$1" 2>/dev/null; shift; done
shift
exec -- "$@"`

export const BASH = ['/bin/bash', '--noprofile', '--norc', '-p', '-c']

function wslPath({ root }: System): string {
  return join(root, 'System32', 'wsl.exe')
}

/** The Windows command that runs `command` in a distro. `shared` lists more variables to let in, as WSLENV does. */
export function throughWsl(system: System, distro: string, command: Command, shared = ''): Command {
  const variables = Object.entries({ WSLENV: shared, ...command.env }).map(([name, value]) => `${name}=${value}`)
  const words = [command.cwd, ...variables, '--', command.file, ...command.args]
  const carried: Environment = { TENDER_WORDS: String(words.length) }
  for (const [index, word] of words.entries()) carried[`TENDER_WORD_${index}`] = `.${word}`
  const WSLENV = [...Object.keys(carried), shared].filter(Boolean).join(':')
  return {
    file: wslPath(system),
    args: ['--distribution', distro, '--cd', '/', '--exec', ...BASH, UNPACK],
    cwd: system.root,
    env: { ...ownEnvironment(), ...carried, WSLENV, WSL_UTF8: '1' },
  }
}

/** Runs a short query in a distro, with a time limit inside too, since a Linux process outlives a killed wsl.exe. */
export async function queryInside(system: System, distro: string, argv: string[], env: Environment): Promise<string> {
  const { timeoutMs = QUERY_TIMEOUT_MS } = system
  const args = ['-s', 'KILL', String(Math.ceil(timeoutMs / 1000) + 1), ...argv]
  const outer = throughWsl(system, distro, { file: '/usr/bin/timeout', args, cwd: '/', env }, process.env.WSLENV)
  return String(await query(outer.file, outer.args, { env: outer.env, timeoutMs }))
}

/** The installed distros. An older wsl.exe ignores WSL_UTF8, and without WSL the program is missing or fails. */
export async function listDistros(system: System): Promise<string[]> {
  const options = { env: { ...ownEnvironment(), WSL_UTF8: '1' }, timeoutMs: system.timeoutMs }
  const output = await query(wslPath(system), ['--list', '--quiet'], options).then(systemText, () => '')
  return output.split(/[\r\n]+/).filter((name) => isDistroName(name) && !INTERNAL.test(name))
}

/** What WSL allows, less a leading dash, which wsl.exe would take for an option. */
export function isDistroName(name: string): boolean {
  return /^[\w.][\w.-]*$/.test(name)
}
