import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enter, testApp } from '../app/fixtures/test-app.ts'
import { node, typed } from '../support/programs.ts'
import { tender } from '../support/tender.ts'
import { until } from '../support/until.ts'

const LAUNCHER = {
  TMUX: '/tmp/tmux-0/default,1,0',
  TMUX_PANE: '%1',
  STY: '1.pts-0',
  ZELLIJ: '0',
  COLUMNS: '311',
  LINES: '97',
  TERM: 'tmux-256color',
  TERM_PROGRAM_VERSION: '3.5',
  KITTY_WINDOW_ID: '1',
  TERMINFO: '/opt/kitty/terminfo',
  ITERM_SESSION_ID: 'w0t0p0',
  LC_TERMINAL: 'iTerm2',
  VSCODE_GIT_ASKPASS_MAIN: '/code/askpass-main.js',
  GIT_ASKPASS: '/code/askpass.sh',
  WT_SESSION: 'a',
  CLAUDECODE: '1',
  CLAUDE_CODE_MESSAGING_TOKEN: 'b',
  CODEX_THREAD_ID: 'c',
  GEMINI_CLI: '1',
  OPENCODE: '1',
}
const USERS = { TMUX_TMPDIR: '/tmp', KITTY_CONFIG_DIRECTORY: '/k', CLAUDE_CODE_USE_BEDROCK: '1', EDITOR: 'vi' }

test("no pane or task inherits what describes the terminal or the agent that started Tender, and all keep the user's own", async () => {
  const app = await testApp({ variables: { ...LAUNCHER, ...USERS, GIT_EDITOR: 'true' } })
  const dump = (name) =>
    `fs.writeFileSync('${name}.new', JSON.stringify(process.env)); fs.renameSync('${name}.new', '${name}')`
  enter(await app.shell(), typed(dump('shell')))
  await app.command(node(dump('command')))
  const task = await tender(['task', 'start', '--name', 'a', '--', ...node(dump('task'))], app.env, app.workspace.path)
  expect(task).toMatchObject({ code: 0 })
  for (const name of ['shell', 'command', 'task']) {
    const path = join(app.workspace.path, name)
    await until(() => existsSync(path))
    const env = JSON.parse(readFileSync(path, 'utf8'))
    expect([name, Object.keys(LAUNCHER).filter((key) => env[key] === LAUNCHER[key])]).toEqual([name, []])
    expect(env).toMatchObject(USERS)
    // What an agent has set for its own commands holds for a task that it starts.
    expect(env.GIT_EDITOR).toBe(name === 'task' ? 'true' : undefined)
  }
})
