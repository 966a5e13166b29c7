import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { CallError } from '../main/app/calls.ts'
import { isFolder } from '../main/hosts/answering.ts'

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.')
  return Number(text)
}

/**
 * Refuses an empty folder name. An unset shell variable gives an empty argument, which would otherwise mean the current
 * folder.
 */
export function parseFolder(text: string): string {
  if (text === '') throw new InvalidArgumentError('It is empty.')
  return text
}

export function parseSeconds(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('It is a number of seconds, such as 30.')
  return Number(text)
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('It is a whole number from 1.')
  return Number(text)
}

/** Commander's error without the argument that it rejects, which may hold a secret, as a URL with a password does. */
export function withoutArgument(error: string): string {
  return error
    .replace(/ (argument|value) '.*' is invalid/s, ' $1 is invalid')
    .replace(/(unknown (?:option|command) '[^=']*=).*'/s, "$1…'")
}

/** Refuses words for an agent that do not follow `--`. One that was left over by a slip would become its first prompt. */
export function requireAgentArguments(words: string[], agent: string | undefined): void {
  if (words.length === 0) return
  const dashes = process.argv.indexOf('--')
  if (dashes < 0 || words.length > process.argv.length - dashes - 1)
    throw new CallError('bad-input', "There are too many arguments. The agent's own go after --.")
  if (agent === undefined) throw new CallError('bad-input', 'Arguments after -- need --agent.')
}

/** The full path of a folder that an option names. Rejects if there is no such folder. */
export async function existingFolder(typed: string | undefined): Promise<string | undefined> {
  const folder = typed === undefined ? undefined : resolve(typed)
  if (folder !== undefined && !(await isFolder(folder))) throw new CallError('bad-input', `${folder} is not a folder.`)
  return folder
}
