import type { AccountRule, StartSyntax } from '../options/start-syntax.ts'

export const CODEX_ACCOUNT: AccountRule = { variable: 'CODEX_HOME', below: '', usual: '.codex' }

/** From `codex --help` and `codex resume --help`, of both supported versions. */
export const CODEX_SYNTAX: StartSyntax = {
  flags: `--all --approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust
    --full-auto -h --help --include-non-interactive --last --no-alt-screen --no-daemon --oss --search --strict-config
    -V --version --worktree --yolo`,
  values: `--add-dir -a --ask-for-approval -C --cd -c --config --disable --enable --env --local-provider -m --model -p
    --profile --remote --remote-auth-token-env -s --sandbox`,
  lists: '-i --image',
  oneWordValues: '-a --ask-for-approval --disable --enable --local-provider -m --model -p --profile -s --sandbox',
  choosesConversation: 'resume fork --last',
  once: '--all -i --image --include-non-interactive --worktree',
  operand: 'prompt',
  program: /(^|\/)codex(\.js|\.exe|-(x86_64|aarch64)[\w.-]*)?$/i,
  variables: /^(CODEX_(?!MANAGED_|THREAD_ID$|SANDBOX|CI$)|OPENAI_|AZURE_OPENAI_)/,
  account: CODEX_ACCOUNT,
}
