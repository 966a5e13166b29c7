import type { AccountRule, StartSyntax } from '../options/start-syntax.ts'

export const OPENCODE_ACCOUNT: AccountRule = {
  variable: 'XDG_DATA_HOME',
  below: 'opencode',
  usual: '.local/share/opencode',
}

/** From `opencode --help`. A word of its own is the project's folder, or `attach` and an address. */
export const OPENCODE_SYNTAX: StartSyntax = {
  flags: '--auto -c --continue --fork -h --help --mdns --mini --no-replay --print-logs --pure -v --version',
  values: '--agent --hostname --log-level --mdns-domain -m --model --port --prompt --replay-limit -s --session',
  lists: '--cors',
  oneWordValues: '--hostname --log-level -m --model --port',
  choosesConversation: '-c --continue -s --session pr',
  givesPrompt: '--prompt',
  once: '--fork',
  // After `attach`, that is a password.
  secrets: '-p',
  operand: 'kept',
  hasBooleanValues: true,
  program: /(^|\/)\.?opencode(\.exe)?$/i,
  variables:
    /^(OPENCODE_(?!TUI_CONFIG$|PID$)|XDG_(CONFIG|DATA|STATE)_HOME$|(ANTHROPIC|OPENAI)_BASE_URL$|AWS_(PROFILE|REGION)$)/,
  account: OPENCODE_ACCOUNT,
}
