// A few made-up conversations of Codex's and Claude Code's, for the demo and for the tests of the History view.
import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { CodexHome } from './codex-home.ts'

const HOUR_MS = 3_600_000

const RETRY_ANSWER = `The upload gave up after one try, because \`send\` threw on a 503 before the retry loop saw it.

\`\`\`ts
export async function upload(file: File): Promise<Receipt> {
  for (let attempt = 1; ; attempt++) {
    const reply = await send(file)
    if (reply.status < 500 || attempt === 5) return reply.json()
    await sleep(2 ** attempt * 100) // back off
  }
}
\`\`\`

- A **5xx** is now tried up to five times.
- A 4xx still fails at once.

All 48 tests pass.`

/** Agent, hours ago, branch, prompt, answer, and the commands in between. */
const SAMPLES: ['codex' | 'claude', number, string, string, string, ...string[]][] = [
  [
    'codex',
    3,
    'main',
    'Why is the build slow?',
    'Type checking runs twice. I removed the second pass.',
    'npm run build',
  ],
  [
    'claude',
    26,
    'progress',
    'Show progress for large files',
    'The bar follows each upload, and starts again at a retry.',
  ],
  [
    'codex',
    75,
    'main',
    'Review the storage client',
    'One risk: an upload has no time limit, so a retry may never begin.',
  ],
  [
    'claude',
    140,
    'flaky-uploads',
    'Uploads fail when the server is busy. Add a retry.',
    RETRY_ANSWER,
    'rg -n "send" src',
    'npm test',
  ],
  [
    'codex',
    400,
    'docs',
    'Write the release notes',
    'Drafted. They lead with faster uploads, and list the retry as planned.',
  ],
]

/** Writes them into the home, and into the Claude Code folder of its user. They took place in `folder`. */
export function writeSampleHistory(home: CodexHome, folder = home.project): void {
  for (const [agent, hours, branch, prompt, answer, ...commands] of SAMPLES) {
    const [id, timestamp] = [randomUUID(), new Date(Date.now() - hours * HOUR_MS).toISOString()]
    const write = (path: string, lines: object[]): void => {
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, lines.map((line) => `${JSON.stringify({ timestamp, ...line })}\n`).join(''))
    }
    if (agent === 'claude') {
      const uses = commands.map((command) => ({ type: 'tool_use', name: 'Bash', input: { command } }))
      const [asked, facts] = [randomUUID(), { sessionId: id, cwd: folder, gitBranch: branch }]
      const message = { role: 'assistant', content: [...uses, { type: 'text', text: answer }], stop_reason: 'end_turn' }
      write(join(home.env.HOME ?? '', '.claude', 'projects', 'sample', `${id}.jsonl`), [
        { ...facts, type: 'user', uuid: asked, parentUuid: null, message: { role: 'user', content: prompt } },
        { ...facts, type: 'assistant', uuid: randomUUID(), parentUuid: asked, message },
      ])
      continue
    }
    const item = (payload: object) => ({ type: 'response_item', payload })
    const meta = { id, timestamp, cwd: folder, originator: 'codex_cli_rs', cli_version: '0.146.0', source: 'cli' }
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`
    write(join(home.path, 'sessions', ...timestamp.slice(0, 10).split('-'), name), [
      { type: 'session_meta', payload: { ...meta, model_provider: 'stub', git: { branch } } },
      item({ type: 'message', role: 'user', content: [{ type: 'input_text', text: prompt }] }),
      { type: 'event_msg', payload: { type: 'user_message', message: prompt } },
      ...commands.map((cmd) =>
        item({
          type: 'function_call',
          name: 'exec_command',
          call_id: randomUUID(),
          arguments: JSON.stringify({ cmd }),
        }),
      ),
      item({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: answer }] }),
      { type: 'event_msg', payload: { type: 'agent_message', message: answer } },
    ])
  }
}
