import type { AccountRule, StartSyntax } from '../options/start-syntax.ts'

export const CLAUDE_ACCOUNT: AccountRule = { variable: 'CLAUDE_CONFIG_DIR', below: '', usual: '.claude' }

/** From `claude --help`, and the options that only its manual has. */
export const CLAUDE_SYNTAX: StartSyntax = {
  flags: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare --brief
    --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text -h --help --ide --include-hook-events
    --include-partial-messages --init --maintenance --no-chrome --no-session-persistence -p --print
    --replay-user-messages --restricted --safe-mode --strict-mcp-config --tmux --verbose -v --version`,
  values: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
    --environment --fallback-model --input-format --json-schema --max-budget-usd --max-turns --model -n --name
    --output-format --permission-mode --permission-prompt-tool --permission-prompts --plugin-dir --plugin-url
    --remote-control-session-name-prefix --session-id --setting-sources --settings --system-prompt --system-prompt-file
    --system-prompt-snapshot --teammate-mode`,
  optionalValues: `--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree`,
  lists: `--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`,
  oneWordValues:
    '--agent --effort --fallback-model --max-budget-usd --max-turns --model --permission-mode --setting-sources',
  choosesConversation: '-c --continue --cloud --environment --from-pr -r --resume --session-id --teleport attach',
  // A name would undo a later `/rename`.
  once: '--bg --background --desktop --file --fork-session --init --maintenance -n --name -p --print --tmux -w --worktree',
  operand: 'prompt',
  program: /(^|\/)(claude(\.exe)?|claude-code\/cli\.js|claude\/versions\/[\d.]+)$/i,
  variables:
    /^(ANTHROPIC_|CLAUDE_(?!CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)$)|AWS_(PROFILE|REGION|BEARER_TOKEN_BEDROCK|ACCESS_KEY_ID|SECRET_ACCESS_KEY)$|CLOUD_ML_REGION$|VERTEX_REGION_|MAX_THINKING_TOKENS$|BASH_(DEFAULT|MAX)_|DISABLE_(TELEMETRY|ERROR_REPORTING|PROMPT_CACHING)$|API_TIMEOUT_MS$|IS_SANDBOX$)/,
  account: CLAUDE_ACCOUNT,
}
