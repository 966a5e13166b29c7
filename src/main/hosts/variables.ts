import { win32 } from 'node:path'
import { CHILD_ID_VARIABLE, type Environment, type Host } from './host.ts'

/** These describe the process that printed an environment, and not the user's login. */
const SHELL_STATE = ['_', 'PWD', 'OLDPWD', 'SHLVL', CHILD_ID_VARIABLE]

export function withoutShellState(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !SHELL_STATE.includes(name)))
}

/** `base` with `over` laid on it. On Windows `Path` and `PATH` are one variable, which keeps the spelling of `base`. */
export function overlay({ path }: Pick<Host, 'path'>, base: Environment, over: Environment = {}): Environment {
  if (path !== win32) return { ...base, ...over }
  const spellings = new Map(Object.keys(base).map((name) => [name.toUpperCase(), name]))
  const respelled = Object.entries(over).map(([name, value]) => [spellings.get(name.toUpperCase()) ?? name, value])
  return { ...base, ...Object.fromEntries(respelled) }
}

/** Adds a UTF-8 locale where there is none, as from the Dock. Without one, shells drop or garble all but ASCII. */
export function withLocale({ utf8Locale }: Pick<Host, 'utf8Locale'>, env: Environment): Environment {
  return !utf8Locale || env.LC_ALL || env.LC_CTYPE || env.LANG ? env : { ...env, LANG: utf8Locale }
}

/** Reads variables that each end in a NUL, as `env -0` and `/proc` give them. */
export function parseVariables(text: string): Environment {
  const entries = [...text.matchAll(/([^=\0]+)=([^\0]*)\0/g)]
  return Object.fromEntries(entries.map(([, name = '', value = '']) => [name, value]))
}
