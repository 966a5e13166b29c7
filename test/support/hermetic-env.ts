import { homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { isMac, isWindows } from './systems.ts'
import { tempFolder } from './temp-folder.ts'

export type Env = Record<string, string>

/**
 * What a child needs to run at all. TENDER_TEST_RUN is how the test gate finds a process that leaked. Its cache of
 * compiled code spares each of a run's thousands of Node processes that work. `CI` is left out, since with it
 * Gemini CLI shows no terminal interface.
 */
const INHERITED =
  /^(PATH|TMPDIR|TEMP|TMP|DISPLAY|XAUTHORITY|TENDER_RUNTIME|TENDER_TEST_\w+|NO_COLOR|NODE_COMPILE_CACHE|SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|ProgramFiles|ProgramData)$/i

/** Nothing listens on the discard port, so a request for the outside world fails at once, on loopback. */
const CLOSED_PROXY = 'http://127.0.0.1:9'
const LOOPBACK = '127.0.0.1,localhost,::1'

/** An environment with none of the user's settings or credentials, whose home folder is `home`. */
export function envWithHome(home: string): Env {
  const env: Env = {}
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && INHERITED.test(name)) env[name.toUpperCase()] = value
  }
  // The key to the user's display is in their real home.
  if (env.DISPLAY) env.XAUTHORITY ??= join(homedir(), '.Xauthority')
  const node = dirname(process.execPath)
  const path = (env.PATH ?? '').split(delimiter).filter((folder) => folder !== node)
  const system: Env = isWindows ? { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home } : { SHELL: '/bin/bash' }
  // Its bash would otherwise open with a note about zsh.
  if (isMac) system.BASH_SILENCE_DEPRECATION_WARNING = '1'
  return {
    ...env,
    ...system,
    PATH: [node, ...path].join(delimiter),
    HOME: home,
    LANG: isMac ? 'en_US.UTF-8' : 'C.UTF-8',
    TERM: 'xterm-256color',
    HTTP_PROXY: CLOSED_PROXY,
    HTTPS_PROXY: CLOSED_PROXY,
    ALL_PROXY: CLOSED_PROXY,
    NO_PROXY: LOOPBACK,
  }
}

/** The environment for a child: a fresh home folder, no way out of loopback, and `extra`. */
export function hermeticEnv(extra: Env = {}): Env {
  return { ...envWithHome(tempFolder('h')), ...extra }
}
