// The variables that describe the terminal, or the agent, from which Tender or one of its commands was started. A
// program that inherited them would believe in a terminal that is not there.
import type { Environment } from './host.ts'

const anyOf = (names: string): RegExp =>
  new RegExp(`^(${names.trim().split(/\s+/).join('|').replaceAll('*', '\\w*')})$`)

/** Names that only a terminal sets. Those that a user sets for one, such as `TMUX_TMPDIR`, are not among them. */
const OF_TERMINAL = anyOf(`
  TERM TERMCAP COLUMNS LINES COLORTERM COLORFGBG TERM_PROGRAM* TERM_SESSION_ID TERM_FEATURES LC_TERMINAL* WINDOWID
  TTY GPG_TTY SSH_TTY __CFBundleIdentifier SHELL_SESSION_* TENDER_PANE
  TMUX TMUX_PANE STY WINDOW ZELLIJ ZELLIJ_SESSION_NAME ZELLIJ_PANE_ID BYOBU_(BACKEND|TTY|TERM|WINDOW_NAME) CMUX_*
  KITTY_(WINDOW_ID|PID|LISTEN_ON|PUBLIC_KEY|INSTALLATION_DIR|SHELL_INTEGRATION) ITERM_(SESSION_ID|PROFILE|COOKIE|KEY)
  WEZTERM_(PANE|UNIX_SOCKET|EXECUTABLE*) ALACRITTY_(WINDOW_ID|SOCKET|LOG) GHOSTTY_* WARP_* TABBY_* WAVETERM*
  VTE_VERSION GNOME_TERMINAL_* KONSOLE_* TILIX_ID TERMINATOR_* PTYXIS_* XTERM_(VERSION|SHELL|LOCALE)
  WT_SESSION WT_PROFILE_ID ConEmu* ANSICON* MINTTY_*
  VSCODE_(?!PORTABLE$|EXTENSIONS$)* CURSOR_(TRACE_ID|AGENT|CLI*) ZED_TERM TERMINAL_EMULATOR INSIDE_EMACS EMACS_VTERM_PATH
  NVIM NVIM_LISTEN_ADDRESS VIM_TERMINAL VIM_SERVERNAME`)

/** What agents give the commands that they run, and editors give an agent so that it finds them. */
const OF_AGENT = anyOf(`
  AI_AGENT CLAUDECODE CLAUDE_(PID|EFFORT) ENABLE_IDE_INTEGRATION
  CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|SESSION_(ID|ATTENDED)|CHILD_*|MESSAGING_*|PERSONS_*|STARTER_*)
  CODEX_(CI|VERSION|THREAD_ID|SESSION_ID|TOOL_CALL_ID|MANAGED_(BY_*|PACKAGE_ROOT)|SANDBOX|SANDBOX_NETWORK_DISABLED)
  GEMINI_CLI GEMINI_CLI_(IN_SHELL|NO_RELAUNCH|IDE_*) OPENCODE OPENCODE_(PID|CALLER)`)

/** These prove that an agent ran the command. An editor sets some of the others for a person's shell too. */
const AGENT_MARKS = ['AI_AGENT', 'CLAUDECODE', 'CODEX_THREAD_ID', 'GEMINI_CLI', 'OPENCODE']

/** How agents turn off pagers, editors, colours and git's settings, since no person sits at their commands. */
const UNATTENDED =
  /^((GIT_|GH_)?PAGER=cat|GIT_EDITOR=true|NO_COLOR=1|GH_PROMPT_DISABLED=1|GIT_TERMINAL_PROMPT=0|GCM_INTERACTIVE=never|(GIT|SSH)_ASKPASS=|DISPLAY=|DBUS_SESSION_BUS_ADDRESS=)$/
const GIT_OVERRIDE = /^GIT_CONFIG_(COUNT|SYSTEM|NOSYSTEM|KEY_\d+|VALUE_\d+)$/

/** A caller's variables, for a task. The limits that a calling agent has put on its own commands stay. */
export function withoutCallingTerminal(env: Environment): Environment {
  const isOfTerminal = (name: string, value: string): boolean =>
    OF_TERMINAL.test(name) ||
    OF_AGENT.test(name) ||
    (name === 'AGENT' && value === '1') ||
    // These lead to a window of VS Code's, or to the terminal's own description of itself.
    (name === 'GIT_ASKPASS' && 'VSCODE_GIT_ASKPASS_MAIN' in env) ||
    (name === 'TERMINFO' && /kitty|ghostty/i.test(value))
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isOfTerminal(name, value)))
}

/** What Tender was started with, for the panes and tasks of the person who uses it. */
export function withoutLaunchingTerminal(env: Environment): Environment {
  const kept = withoutCallingTerminal(env)
  if (!AGENT_MARKS.some((name) => name in env)) return kept
  const isUnattended = (name: string, value: string): boolean =>
    UNATTENDED.test(`${name}=${value}`) || ('GEMINI_CLI_IN_SHELL' in env && GIT_OVERRIDE.test(name))
  return Object.fromEntries(Object.entries(kept).filter(([name, value]) => !isUnattended(name, value)))
}
