import type { AccountRule, StartSyntax } from '../options/start-syntax.ts'

export const GEMINI_ACCOUNT: AccountRule = { variable: 'GEMINI_CLI_HOME', below: '.gemini', usual: '.gemini' }

/** From `gemini --help`. The options that it calls arrays take one value each time. */
export const GEMINI_SYNTAX: StartSyntax = {
  flags: `--accept-raw-output-risk --acp -d --debug --experimental-acp -h --help -l --list-extensions --list-models
    --list-sessions --raw-output -s --sandbox --screen-reader --skip-trust -v --version -y --yolo`,
  values: `--admin-policy --allowed-mcp-server-names --allowed-tools --approval-mode --delete-session -e --extensions
    --include-directories -m --model -o --output-format --policy -p --prompt -i --prompt-interactive --session-file
    --session-id`,
  optionalValues: '-r --resume -w --worktree',
  oneWordValues: '--approval-mode -m --model',
  choosesConversation: '-r --resume --session-file --session-id',
  givesPrompt: '-p --prompt -i --prompt-interactive',
  headless: '-p --prompt',
  once: '--delete-session -w --worktree',
  operand: 'prompt',
  hasBooleanValues: true,
  program: /(^|\/)(gemini(\.js|\.exe)?|gemini-cli\/dist\/index\.js)$/i,
  variables:
    /^(GEMINI_(?!CLI$|CLI_NO_RELAUNCH$|CLI_IDE_)|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_|GEMINI_|GENAI_|VERTEX_)|SANDBOX_|SEATBELT_PROFILE$|CODE_ASSIST_ENDPOINT$)/,
  account: GEMINI_ACCOUNT,
}
