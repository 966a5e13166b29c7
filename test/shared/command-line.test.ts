import { posix, win32 } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { quoteDroppedPaths } from '../../src/main/panes/dropped-paths.ts'
import { joinCommandLine, splitCommandLine, splitOptions } from '../../src/shared/command-line.ts'
import { acceleratorOf, COMMAND_IDS } from '../../src/shared/commands.ts'

it.each([
  ['  npm   run\tdev ', ['npm', 'run', 'dev']],
  [`sh -c "echo \\"$A\\" | wc" ''`, ['sh', '-c', 'echo "$A" | wc', '']],
  [String.raw`C:\tools\x.exe \\server\share a\ b`, [String.raw`C:\tools\x.exe`, String.raw`\\server\share`, 'a b']],
  ['echo\u00a0日本語', ['echo', '日本語']],
])('splits %s', (line, words) => {
  expect(splitCommandLine(line)).toEqual(words)
})

it('refuses an unclosed quote', () => {
  expect(() => splitCommandLine(`echo "it`)).toThrow('A " is opened and never closed.')
})

it.each(['&&', '||', '|', ';', '&', '>', '>>', '<', '2>&1'])('refuses a bare %s, and takes a quoted one', (sign) => {
  expect(() => splitCommandLine(`npm ci ${sign} b`)).toThrow(`${sign} needs a shell`)
  expect(splitCommandLine(`a '${sign}' b${sign}c`)).toEqual(['a', sign, `b${sign}c`])
})

it('gives back any arguments that it has joined', () => {
  const word = fc.string({
    unit: fc.oneof(fc.constantFrom(' ', '"', "'", '\\', '\n'), fc.string({ unit: 'grapheme', maxLength: 1 })),
  })
  fc.assert(
    fc.property(fc.array(word), (words) => void expect(splitCommandLine(joinCommandLine(words))).toEqual(words)),
    { seed: 1 },
  )
})

it('quotes dropped paths for PowerShell, cmd and a distro, and refuses control characters', () => {
  const hosts = { locate: (path) => ({ path }) }
  const windows = { id: 'local', path: win32 }
  expect(quoteDroppedPaths(["C:\\it's $x’"], hosts, windows, '')).toEqual(["'C:\\it''s $x’’' "])
  expect(quoteDroppedPaths(['C:\\a b'], hosts, windows, 'cmd.exe')).toEqual(['"C:\\a b" '])
  expect(quoteDroppedPaths(['C:\\%OS%'], hosts, windows, 'cmd.exe')).toEqual(['"C:\\"^%"OS"^%"" '])
  expect(quoteDroppedPaths(["C:\\it's"], hosts, windows, 'C:\\Git\\bash.exe')).toEqual(["'C:\\it'\\''s' "])
  expect(quoteDroppedPaths(["/it's"], hosts, { id: 'local', path: posix }, '/bin/pwsh')).toEqual(["'/it''s' "])
  expect(quoteDroppedPaths(['D:\\a b\\c'], hosts, { id: 'wsl:ubuntu', path: posix }, '')).toEqual(["'/mnt/d/a b/c' "])
  expect(quoteDroppedPaths(["C:\\it's.PNG", "C:\\it's"], hosts, windows, '', true)).toEqual([
    `"C:\\it's.PNG" `,
    "'C:\\it''s' ",
  ])
  expect(() => quoteDroppedPaths(['/a\x1b[201~\n'], hosts, { id: 'local', path: posix }, '')).toThrow(
    'control character',
  )
})

it.each(['darwin', 'linux'])('on %s, no shortcut is used twice or is a control character of the shell', (platform) => {
  const keys = COMMAND_IDS.flatMap((id) => acceleratorOf(id, platform) ?? [])
  expect(new Set(keys).size).toBe(keys.length)
  expect(keys.filter((key) => /^Ctrl\+([A-Z2-8[\]\\/]|Space|Left|Right|Shift\+[-26])$/.test(key))).toEqual([])
})

it.each([
  '--model opus --tools "a b"',
  '\ufeff --model\u00a0opus\t--tools a\\ b\r\n',
  "claude --model opus \\\r\n  --tools 'a b'",
  // A field of one line has spaces where the pasted text had line breaks.
  "claude --model opus \\   --tools 'a b'",
])('options are read as people type and paste them: %j', (line) => {
  expect(splitOptions(line, 'claude')).toEqual(['--model', 'opus', '--tools', 'a b'])
})

it.each([
  ['—model opus', 'Type a plain -'],
  ['--tools “a b”', 'Type a plain -'],
  ['--tools=“a b”', 'Type a plain -'],
  ['API_KEY=hunter2 claude', /^API_KEY is a variable(?!.*hunter2)/],
])('%s is refused, since the agent would take it for a prompt', (line, error) => {
  expect(() => splitOptions(line, 'claude')).toThrow(error)
})
