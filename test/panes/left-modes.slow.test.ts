import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { UNSEEN } from '../../src/shared/terminal/following.ts'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { host } from '../process/fixtures/real-processes.ts'
import { node, typed } from '../support/programs.ts'
import { isLinux, isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { pageTerminal } from './screen/fixtures.ts'

const MOUSE = '\x1b[?1003;1006h\x1b[?1004h'
const EVERY_MODE = `\x1b[?1049h${MOUSE}\x1b[?1;45;2004h\x1b[?7;25l\x1b=\x1b[4h\x1b[2;5r\x1b[?6h\x1b[H`
const MOUSE_MOVE = '\x1b[<35;12;7M'

/** Prints for long enough to be checked on several times. */
const TICKING = "let tick = 0; setInterval(() => print(' t' + tick++), 20)"

/** Sets the modes, and shows what it reads. */
const program = (modes) => `process.stdin.setRawMode(true).on('data', (data) => print(JSON.stringify(String(data))))
  print(${JSON.stringify(modes)}); notePid('pid'); print('drawn' + 1)`

/** The modes of a terminal that attaches now. */
async function modesOf(pane) {
  const { terminal, apply } = pageTerminal()
  await apply(...(await pane.screen.follow(UNSEEN, new AbortController().signal)).updates)
  return { ...terminal.modes, buffer: terminal.buffer.active.type }
}

const untilModes = (pane, modes) => expect.poll(() => modesOf(pane), { timeout: 20_000 }).toMatchObject(modes)
const mouseOf = async (pane) => (await modesOf(pane)).mouseTrackingMode

async function started(pane, line) {
  if (line) enter(pane, line)
  await shows(pane, 'drawn1')
  return Number(readFileSync(join(pane.workspace.path, 'pid'), 'utf8'))
}

/** What each shell may turn on for its own prompt. */
const SHELLS = {
  '/bin/bash': ['bracketedPasteMode'],
  '/bin/zsh': ['bracketedPasteMode', 'applicationCursorKeysMode', 'applicationKeypadMode'],
  '/usr/bin/fish': ['bracketedPasteMode', 'applicationKeypadMode', 'sendFocusMode'],
  '/bin/dash': [],
}

for (const [shell, ownModes] of Object.entries(SHELLS)) {
  test.runIf(isPosix && existsSync(shell))(
    `a program killed in ${shell} leaves no mode, and the prompt shows`,
    async () => {
      const app = await testApp({ variables: { SHELL: shell, TMPDIR: tempFolder() } })
      const pane = await app.open({ kind: 'shell' })
      await shows(pane, /[>#$]\s*$/)
      enter(pane, `/bin/echo up''1`)
      await shows(pane, /up1\n.*[>#$]\s*$/)
      const pid = await started(pane, typed(program(EVERY_MODE)))
      pane.write(MOUSE_MOVE, false)
      await shows(pane, '35;12;7M')

      process.kill(pid, 'SIGKILL')
      await until(() => pane.process.shellHasTerminal)
      pane.write(MOUSE_MOVE, false)
      const expected = { ...pageTerminal().terminal.modes, buffer: 'normal' }
      for (const mode of ownModes) delete expected[mode]
      await untilModes(pane, expected)
      // dash says "Killed" before it takes the terminal back, so that may pass for the program's.
      await shows(pane, shell === '/bin/dash' ? /up1\n.*a.cjs'\n[^]*[#$]$/ : /up1\n[^]*kill[^]*[>#$]\s*$/i)
      // dash leaves the system's side of the terminal raw, where only this ends a line.
      pane.write(`/bin/echo clean''1\n`, true)
      expect(await shows(pane, /clean1$/m)).not.toMatch(/35;12|drawn1/)
    },
  )
}

test.runIf(isPosix)('a stopped program has the mouse again once it is continued, and not meanwhile', async () => {
  const pane = await (await testApp()).shell()
  const pid = await started(pane, typed(program(`\x1b[?1049h${MOUSE}`)))
  process.kill(pid, 'SIGSTOP')
  await untilModes(pane, { mouseTrackingMode: 'none', sendFocusMode: false })
  enter(pane, 'fg')
  await untilModes(pane, { mouseTrackingMode: 'any', sendFocusMode: true, buffer: 'alternate' })
  await shows(pane, 'drawn1')

  process.kill(pid, 'SIGSTOP')
  await untilModes(pane, { mouseTrackingMode: 'none' })
  process.kill(pid, 'SIGKILL')
  await until(async () => (await host.probe(pid)).kind === 'gone')
  enter(pane, '')
  await untilModes(pane, { mouseTrackingMode: 'none', buffer: 'normal' })
})

test.runIf(isLinux).for([
  ['in a command substitution', (line) => `: $(${line} >/dev/tty)`],
  ['in a shell inside the shell', (line) => `bash\r${line}`],
])('a program %s has the mouse until it is killed', async ([, wrap]) => {
  const pane = await (await testApp()).shell()
  const pid = await started(pane, wrap(typed(`${program(MOUSE)}; ${TICKING}`)))
  await shows(pane, ' t15')
  pane.write(MOUSE_MOVE, false)
  await shows(pane, '35;12;7M')
  expect(await mouseOf(pane)).toBe('any')
  process.kill(pid, 'SIGKILL')
  await untilModes(pane, { mouseTrackingMode: 'none' })
})

test.runIf(isPosix)("a program that has taken the shell's place keeps its modes", async () => {
  const pane = await (await testApp()).shell()
  await started(pane, `exec ${typed(`${program(`${MOUSE}\x1b[?2004h`)}; ${TICKING}`)}`)
  await shows(pane, ' t15')
  expect(await mouseOf(pane)).toBe('any')
})

test.runIf(isLinux)(
  "modes whose program was never seen go at the prompt, and not while the shell's own code reads",
  async () => {
    const pane = await (await testApp()).shell()
    writeFileSync(
      join(pane.workspace.path, 'reads'),
      String.raw`printf '\e[?1003h'; for n in 1 2 3 4; do read -t .1; echo "t$n"; done; read`,
    )
    enter(pane, '. ./reads')
    await shows(pane, 't4')
    expect(await mouseOf(pane)).toBe('any')
    enter(pane, '')
    await untilModes(pane, { mouseTrackingMode: 'none' })
  },
)

test("a pane's own program leaves its last screen to be read and selected", async () => {
  const pane = await (await testApp()).command(node(program(`\x1b[?1049h${MOUSE}`)))
  process.kill(await started(pane), 'SIGKILL')
  await untilModes(pane, { mouseTrackingMode: 'none' })
  await shows(pane, 'drawn1')
})
