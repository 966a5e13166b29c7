import { posix, win32 } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readingsOf } from '../../src/main/panes/mentioned-files.ts'
import { editorCommand } from '../../src/main/workspaces/editor-arguments.ts'
import { longestOf, MOST_MENTIONS, pathMentionsIn } from '../../src/shared/terminal/path-mentions.ts'

test.for([
  ['error at src/a.ts:12:3: no', 'src/a.ts', 12, 3],
  ['src/a.ts:12:const a = 1', 'src/a.ts', 12],
  ['See src/a.ts.', 'src/a.ts'],
  ['See `src/a.ts:12-20`, and', 'src/a.ts', 12],
  ['    at run (/app/src/a.ts:12:3)', '/app/src/a.ts', 12, 3],
  ['    at file:///app/a.ts:12:3', 'file:///app/a.ts', 12, 3],
  ['src/a.ts(12,3): error TS1', 'src/a.ts', 12, 3],
  ['  File "/my app/a.py", line 12, in run', '/my app/a.py', 12],
  ['● Update(src/a.ts)', 'src/a.ts'],
  ['[a](src/a.ts#L12)', 'src/a.ts', 12],
  ['(app/(auth)/[id]/page.tsx:4)', 'app/(auth)/[id]/page.tsx', 4],
  ['--config=~/.config/a.json', '~/.config/a.json'],
  ['read @src/a.ts and', 'src/a.ts'],
  ['node_modules/@scope/a/index.js:1', 'node_modules/@scope/a/index.js', 1],
  ['“../a b.md”', '../a b.md'],
  ['│.env│', '.env'],
  ['Makefile:3: *** stop', 'Makefile', 3],
  ['请看src/日本語.ts:12的内容', 'src/日本語.ts', 12],
  ['src/a.ts를 보세요', 'src/a.ts'],
  ['at C:\\Program Files (x86)\\a.cs:12', 'C:\\Program Files (x86)\\a.cs', 12],
  ['in \\\\wsl.localhost\\Ubuntu\\a.ts:1', '\\\\wsl.localhost\\Ubuntu\\a.ts', 1],
  ['is in src/main/\n  panes/a.ts:12 now', 'src/main/panes/a.ts', 12],
  ['/a/Screenshot 2027-01-01 at 9.41.00\u202fAM.png', '/a/Screenshot 2027-01-01 at 9.41.00\u202fAM.png'],
])('%s names a file', ([text, path, line, column]) => {
  const existing = pathMentionsIn(text).filter((mention) => mention.path === path)
  expect(longestOf(existing)).toMatchObject([{ path, line, column }])
})

test('plain words and times name none, and any text has a bounded number of readings', () => {
  expect(pathMentionsIn('12:30:01').concat(pathMentionsIn('Just some words, really.'))).toEqual([])
  const texts = fc.string({ unit: fc.constantFrom(...'a1/.:() \n日'), maxLength: 600, size: 'max' })
  fc.assert(
    fc.property(texts, (text) => pathMentionsIn(text).length <= MOST_MENTIONS),
    { seed: 1, numRuns: 20 },
  )
})

test('a path is read as its system would, and no other server is asked for it', () => {
  const onWindows = (path, folder = 'C:\\app') => readingsOf(path, { id: 'local', path: win32 }, [folder], 'C:\\me')
  expect(onWindows('src/a.ts')).toEqual(['C:\\app\\src\\a.ts'])
  expect(onWindows('~\\a.ts')).toEqual(['C:\\me\\a.ts'])
  expect(onWindows('file:///D:/a%20b.ts')).toEqual(['D:\\a b.ts'])
  for (const path of ['\\\\other\\share\\a.ts', '//other/share/a.ts', 'file://other/share/a.ts', '\\\\.\\pipe\\a'])
    expect(onWindows(path)).toEqual([])
  expect(onWindows('a.ts', '\\\\mine\\share\\app')).toEqual(['\\\\mine\\share\\app\\a.ts'])

  const inWsl = (path) => readingsOf(path, { id: 'wsl:ubuntu', path: posix }, ['/app'], '/me')
  expect(inWsl('D:\\a\\b.ts')).toEqual(['/mnt/d/a/b.ts'])
  expect(inWsl('b/src/a.ts')).toEqual(['/app/b/src/a.ts', '/app/src/a.ts'])
})

test.for([
  [['C:\\VS Code\\Code.cmd'], '/w --goto /w/a:12:3'],
  [['/usr/bin/cursor', '-r'], '-r /w --goto /w/a:12:3'],
  [['zed'], '/w /w/a:12:3'],
  [['idea64.exe'], '/w --line 12 --column 3 /w/a'],
  [['gvim'], '+12 /w/a'],
  [['kate', '-l', '{line}', '{file}'], '-l 12 /w/a'],
  [['unknown'], '/w /w/a'],
  [['open', '-a', 'Nova'], '-a Nova /w /w/a'],
])('the editor %s is told of the line in its own way', ([editor, args]) => {
  expect(editorCommand(editor, '/w', { path: '/w/a', line: 12, column: 3 }).slice(1).join(' ')).toBe(args)
})

test.for(['xdg-open', '/usr/bin/open', 'explorer.exe'])(
  '%s, which would run a file, is given only folders',
  (opener) => {
    expect(() => editorCommand([opener], '/w', { path: '/w/a.command' })).toThrow('could run the file')
    expect(editorCommand([opener], '/w')).toEqual([opener, '/w'])
  },
)
