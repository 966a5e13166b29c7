// The agent here only reports a conversation and notes what it is given. Its shell, aliases and wrappers are real.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CLAUDE_SYNTAX } from '../../../src/main/agents/claude/claude-options.ts'
import { typedStartOf } from '../../../src/main/agents/options/typed-start.ts'
import { enter, shows, testApp } from '../../app/fixtures/test-app.ts'
import { host } from '../../process/fixtures/real-processes.ts'
import { writeProgram } from '../../support/programs.ts'
import { isLinux } from '../../support/systems.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { acceptOffer, filesHolding, offerIn } from './fixtures.ts'

test.runIf(isLinux)(
  'an agent is resumed as it was typed, through an alias, npx or a wrapper, or the offer says what is lost',
  async () => {
    const [HOME, folder] = [tempFolder('h'), tempFolder()]
    const [bin, own] = [join(HOME, 'bin'), join(folder, 'node_modules', '.bin')]
    const source = `if (args.includes('--session')) print('RESUMED ' + JSON.stringify([args, process.env.OPENCODE_CONFIG]))
    report('idle:app=opencode:session=ses_1'); stay()`
    for (const place of [bin, own]) {
      mkdirSync(place, { recursive: true })
      writeProgram(place, 'opencode', source)
    }
    writeFileSync(join(folder, 'package.json'), '{}')
    writeFileSync(join(bin, 'jail'), '#!/bin/sh\nshift\n"$@"\nexit', { mode: 0o700 })
    writeFileSync(join(bin, 'mine'), '#!/bin/sh\nopencode --agent plan "$@"\nexit', { mode: 0o700 })
    writeFileSync(join(bin, 'confine'), '#!/bin/sh\nshift\nexec "$@"', { mode: 0o700 })
    const PATH = `${bin}:${process.env.PATH}`
    writeFileSync(join(HOME, '.bash_profile'), `PATH='${PATH}'\n`)
    const first = await testApp({ folder, variables: { HOME, PATH, npm_config_update_notifier: 'false' } })
    const typed = [
      [`OPENCODE_CONFIG="it's \\$HOME" command opencode -m 'a;b' --prompt hi`, null],
      ['jail --no-network opencode --pure', null],
      ['npx opencode --pure', null],
      ['mine -c', 'It ran inside mine, which Tender does not run again.'],
      [
        'OPENROUTER_API_KEY=hunter2 opencode --password=hunter2x',
        'Not stored, in case of a secret: --password, OPENROUTER_API_KEY.',
      ],
      // These replace themselves with the agent, as `sandbox-exec` does.
      ['confine --net opencode', 'It ran inside confine, which Tender does not run again.'],
      ['setpriv --no-new-privs opencode', 'It ran inside setpriv, which Tender does not run again.'],
      ['env A=1 opencode', null],
    ]
    const ids = []
    for (const [line] of typed) {
      const pane = await first.shell()
      enter(pane, line)
      ids.push(pane.id)
      await until(() => pane.saved.guest?.start.command.length)
    }

    const app = await first.restart({ swept: false })
    appendFileSync(join(HOME, '.bashrc'), "alias opencode='opencode --auto'\n")
    app.workbench.startPanes()
    const panes = ids.map((id) => app.workbench.pane(id))
    const offers = await Promise.all(panes.map(offerIn))
    expect(offers.map(({ missing }) => missing)).toEqual(typed.map(([, missing]) => missing))
    expect(offers.slice(1, 5).map(({ command }) => command)).toEqual([
      `command /bin/sh ${bin}/jail --no-network opencode --pure --session ses_1`,
      `command ${own}/opencode --pure --session ses_1`,
      'command opencode --agent plan --session ses_1',
      'command opencode --session ses_1',
    ])
    expect(filesHolding(app, 'hunter2')).toEqual([])
    await Promise.all([acceptOffer(app, panes[0]), acceptOffer(app, panes[3])])
    await shows(panes[0], `RESUMED [["-m","a;b","--session","ses_1"],"it's $HOME"]`)
    await shows(panes[3], 'RESUMED [["--agent","plan","--session","ses_1"],null]')
  },
)

describe('what the system does not show is said, and not guessed', () => {
  const startOf = (args, more) =>
    typedStartOf(
      { program: 'claude', words: ['claude', ...args], args, isExact: true, variables: {}, wrapper: null, ...more },
      { id: 'claude', syntax: CLAUDE_SYNTAX, host, login: {} },
    )

  test.each([
    ['--model opus --disallowedTools Bash', '--model opus --disallowedTools Bash', []],
    ['--model opus fix the build', '--model opus', []],
    ['--permission-mode=plan fix it', '--permission-mode=plan', []],
    ['--restricted fix the build', '--restricted', []],
    ['--restricted never use --dangerously-skip-permissions', '--restricted', ['the rest of its options']],
    ['--model opus --disallowedTools Bash(git push)', '--model opus', ['the rest of its options']],
    ['--settings /My Files/strict.json', '', ['its options']],
  ])('where words are joined, as on macOS: %s', async (line, kept, omitted) => {
    const start = await startOf(line.split(' '), { isExact: false })
    expect([start.arguments.join(' '), start.omitted.map(({ name }) => name)]).toEqual([kept, omitted])
  })

  test('variables, as on Windows, and arguments that a title has overwritten', async () => {
    expect(await startOf(['', '', ''], { variables: null })).toMatchObject({
      arguments: [],
      omitted: [{ name: 'its options' }, { name: 'its variables' }],
    })
  })
})
