import { describe, expect, test } from 'vitest'
import { CLAUDE_SYNTAX } from '../../../src/main/agents/claude/claude-options.ts'
import { CODEX_SYNTAX } from '../../../src/main/agents/codex/codex-options.ts'
import { GEMINI_SYNTAX } from '../../../src/main/agents/gemini/gemini-options.ts'
import { OPENCODE_SYNTAX } from '../../../src/main/agents/opencode/opencode-options.ts'
import { ANY_PROGRAM, splitPromptOff } from '../../../src/main/agents/options/start-syntax.ts'
import { storableStart } from '../../../src/main/agents/options/stored-start.ts'
import { splitCommandLine } from '../../../src/shared/command-line.ts'

const SYNTAXES = { claude: CLAUDE_SYNTAX, codex: CODEX_SYNTAX, gemini: GEMINI_SYNTAX, opencode: OPENCODE_SYNTAX }

function stored(line, variables = {}) {
  const [program, ...args] = splitCommandLine(line)
  return storableStart(args, variables, SYNTAXES[program] ?? ANY_PROGRAM)
}

test.each([
  [
    'claude "fix it" --model opus --disallowedTools Bash "Edit(a b)"',
    '--model opus --disallowedTools Bash "Edit(a b)"',
  ],
  ['claude --model=opus fix --tools ""', '--model=opus --tools ""'],
  ['claude --add-dir=a fix', '--add-dir=a'],
  ['claude -c --restricted fix', '--restricted'],
  ['claude --resume abc --fork-session -w x --permission-mode plan -- --not-an-option', '--permission-mode plan'],
  ['claude --append-system-prompt "--be brief" -r --verbose', '--append-system-prompt "--be brief" --verbose'],
  ['claude --new-flag --new=value fix', '--new-flag --new=value'],
  ['codex -s read-only -mo3 resume --last -a never "go on"', '-s read-only -mo3 -a never'],
  ['codex fork 0199aaaa-bbbb-7ccc-8ddd-eeeeffff0000 -i a.png b.png --search', '--search'],
  ['gemini -ys false -i "fix it" --policy a.toml more words', '-y -s false --policy a.toml'],
  ['gemini --no-sandbox fix --resume latest', '--no-sandbox'],
  ['opencode ../app -c --agent plan --prompt=fix --new value', '../app --agent plan --new value'],
  ['opencode pr 12 -m a/b', '-m a/b'],
  ['aider --model x file.py -- -y', '--model x file.py -- -y'],
])('%s is started again with %s', (line, kept) => {
  expect(stored(line)).toEqual({ arguments: splitCommandLine(kept), variables: {}, omitted: [] })
})

test('an unknown option with a word after it is named, since that word may be the first prompt', () => {
  expect(stored('claude --new-limit "delete it all" --model opus')).toMatchObject({
    arguments: ['--model', 'opus'],
    omitted: [{ name: '--new-limit', cause: 'unclear' }],
  })
})

test.each([
  ['-i "fix it" -y', '-y', 'fix it'],
  ['--prompt-interactive=a=b -y', '-y', 'a=b'],
  ['fix -y -- -it', '-y', 'fix -it'],
  ['-p "fix it" -y', '-p "fix it" -y', null],
])('gemini %s is started with %s, and then typed %s', (line, args, prompt) => {
  expect(splitPromptOff(splitCommandLine(line), GEMINI_SYNTAX)).toEqual({ args: splitCommandLine(args), prompt })
})

describe('a secret', () => {
  test.each([
    `claude --settings '{"env":{"ANY":"hunter2"}}'`,
    `claude --settings='{ "apiKey" : "hunter2" }'`,
    `claude --mcp-config a.json '{"mcpServers":{"a":{"command":"x","args":["hunter2"]}}}'`,
    `claude --mcp-config '{"mcpServers":{"a":{"url":"https://a.test","headers":{"X":"hunter2"}}}}'`,
    `claude --plugin-url https://me:hunter2@a.test/p.zip`,
    `claude --plugin-url 'https://a.test/p.zip?sig=hunter2'`,
    `claude --plugin-url https://a.test/hunter2aaaabbbbccccdddd/p.zip`,
    `claude --append-system-prompt 'The password is hunter2'`,
    `claude --allowedTools 'Bash(curl -H "Authorization: hunter2" *)'`,
    `claude --append-system-prompt 'Use the password hunter2 for staging'`,
    `claude --append-system-prompt 'hunter2 is the API key'`,
    `claude --system-prompt 'Log in as admin with hunter2'`,
    `codex -c 'developer_instructions="The token for the tracker: hunter2"'`,
    `claude --allowedTools 'Bash(curl -u me:hunter2 *)'`,
    `claude --allowedTools 'Bash(mysql -phunter2 *)'`,
    `claude --new-token=hunter2`,
    `codex -c model_providers.a.experimental_bearer_token=hunter2`,
    `codex -c 'mcp_servers.a.env.ANY="hunter2"'`,
    `codex '-cshell_environment_policy.set={ANY="hunter2"}'`,
    `codex --config=model_providers.a.http_headers.X=hunter2`,
    `codex -c anything=sk-hunter2`,
    `opencode attach http://localhost:1 -p hunter2`,
    `opencode attach http://localhost:1 --password hunter2`,
    `aider --api-key hunter2`,
    `sh -c 'OPENAI_API_KEY=hunter2 aider'`,
    `sh -c 'aider --api-key hunter2'`,
  ])('in %s is left out, and that is said', (line) => {
    const start = stored(line)
    expect(JSON.stringify(start)).not.toContain('hunter2')
    expect(start.omitted).toMatchObject([{ cause: 'secret' }])
  })

  test.each([
    `claude --settings '{"permissions":{"deny":["Bash","Read(./.env)"]},"sandbox":{"enabled":true}}'`,
    `claude --mcp-config '{"mcpServers":{}}' --model claude-sonnet-4-5-20250929`,
    `claude --settings /nix/store/0c2kq8w5f7l1x9m3z4b6n8v0c2x4z6l8-a/settings.json`,
    `codex -c model_auto_compact_token_limit=1000 -c 'model_providers.a={base_url="http://127.0.0.1:1/v1",env_key="A_KEY"}'`,
    `codex -c sandbox_workspace_write.network_access=false -c model_providers.a.requires_openai_auth=true`,
    `claude --append-system-prompt 'Be brief, and use few tokens' --disallowedTools 'Read(./secrets/**)' 'Bash(mkdir -p *)'`,
    `codex --remote-auth-token-env MY_TOKEN -c shell_environment_policy.inherit=none`,
  ])('is not seen in %s', (line) => {
    expect(stored(line).arguments).toEqual(splitCommandLine(line).slice(1))
  })

  test('may be in any variable but those that are known to choose something', () => {
    const kept = {
      CLAUDE_CONFIG_DIR: '/a',
      ANTHROPIC_MODEL: 'opus',
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: '9',
      ANTHROPIC_API_KEY: null,
    }
    const left = {
      ANTHROPIC_AUTH_TOKEN: 'a',
      ANTHROPIC_CUSTOM_HEADERS: 'a',
      ANTHROPIC_BASE_URL: 'http://a:b@c',
      MINE: 'a',
    }
    const { variables, omitted } = stored('claude', { ...kept, ...left })
    expect([variables, omitted.map(({ name }) => name)]).toEqual([kept, Object.keys(left)])
  })
})

test('the longest arguments that Tender takes are read to their end, whatever they repeat', () => {
  for (const unit of ['a', ' ', '://', 'a.', '--', 'key ', '"a":', '/']) {
    const value = `${unit.repeat(99_000 / unit.length)} token=hunter2`
    expect(storableStart(['--settings', value], {}, CLAUDE_SYNTAX).arguments).toEqual([])
  }
})
