import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { findProgram, splitWindowsCommandLine, startable } from '../../../src/main/hosts/windows/windows-commands.ts'
import { windowsHost } from '../../../src/main/hosts/windows/windows-host.ts'
import { tempFolder } from '../../support/temp-folder.ts'

const CODEX = String.raw`node_modules\@openai\codex\bin\codex.js`
const SHIMS = {
  npm: `@ECHO off\nSET dp0=%~dp0\nSET "_prog=node"\nendLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\\${CODEX}" %*\n`,
  pnpm: `@SETLOCAL\n@SET "NODE_PATH=C:\\store"\n@IF EXIST "%~dp0\\node.exe" (\n  "%~dp0\\node.exe"  "%~dp0\\${CODEX}" %*\n)\n`,
}

function folderWith(files) {
  const folder = join(tempFolder(), 'Zoë & co')
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text.replaceAll('\n', '\r\n'))
  }
  return folder
}

function started(folder, file, args = []) {
  return startable({ file, args, cwd: folder, env: { PATH: `"${folder}";${join(folder, 'nodejs')}` } }, 'cmd.exe')
}

test.each(['npm', 'pnpm'])('runs the script behind a shim from %s, so that no argument meets cmd.exe', (maker) => {
  const folder = folderWith({ codex: '#!/bin/sh', 'codex.cmd': SHIMS[maker], 'nodejs/node.exe': '' })
  const args = ['-c', 'sqlite_home="C:\\\\a b"', '100% & more']
  const { env, ...command } = started(folder, 'codex', args)
  const script = join(folder, ...CODEX.split('\\'))
  expect(command).toEqual({ file: join(folder, 'nodejs', 'node.exe'), args: [script, ...args], cwd: folder })
  expect(env.NODE_PATH).toBe(maker === 'pnpm' ? 'C:\\store' : undefined)
})

test('runs the native program behind a shim', () => {
  const folder = folderWith({ 'tool.cmd': '@ECHO off\n"%dp0%\\bin\\tool.exe"   %*\n' })
  expect(started(folder, 'tool').file).toBe(join(folder, 'bin', 'tool.exe'))
})

test("runs somebody's own wrapper as the batch file that it is, with each argument quoted", () => {
  const folder = folderWith({ 'codex.cmd': `set PROFILE=work\n${SHIMS.npm}` })
  expect(started(folder, 'codex', ['run', '', 'a&b', 'C:\\a b\\'])).toMatchObject({
    file: 'cmd.exe',
    args: ['/d', '/v:off', '/c', '%TENDER_BATCH%'],
    env: { TENDER_BATCH: `"${join(folder, 'codex.cmd')}" run "" "a&b" "C:\\a b\\\\"` },
  })
})

test.each(['say "hi"', '%PATH%', '!PATH!', 'a\nb'])('refuses to give %j to a batch file', (argument) => {
  expect(() => started(folderWith({ 'build.bat': '' }), 'build', [argument])).toThrow('cannot safely be given')
})

test('names what is missing, and a folder that is too long to start in', () => {
  const folder = folderWith({ 'codex.cmd': SHIMS.npm })
  expect(() => started(folder, 'codex')).toThrow('node.exe is not on PATH')
  expect(() => started(folder, 'gemini')).toThrow('gemini was not found')
  expect(() => started(join(folder, 'x'.repeat(260)), 'codex')).toThrow('over 258 characters')
})

test('takes a program from the working folder only when the name says so', () => {
  const folder = folderWith({ 'codex.cmd': '' })
  expect(findProgram('codex', { PATH: ';.' }, folder)).toBeNull()
  expect(findProgram('./codex', {}, folder)).toBe(join(folder, 'codex.cmd'))
})

test('marks only a long path as long', () => {
  const { outsidePath } = windowsHost({ root: 'C:\\Windows' })
  const long = `C:\\${'folder\\'.repeat(40)}state_5.sqlite`
  expect([outsidePath('C:\\a'), outsidePath(long)]).toEqual(['C:\\a', `\\\\?\\${long}`])
})

test('finds a script that is named in full, as the Codex beside Tender is, and runs it in Node', () => {
  const folder = folderWith({ 'bin/codex.js': '', 'nodejs/node.exe': '' })
  const script = join(folder, 'bin', 'codex.js')
  expect(findProgram(script, {})).toBe(script)
  expect(findProgram('codex', { PATH: join(folder, 'bin') })).toBeNull()
  expect(started(folder, script, ['exec'])).toMatchObject({
    file: join(folder, 'nodejs', 'node.exe'),
    args: [script, 'exec'],
  })
})

test.each([
  [String.raw`"C:\Program Files\a.exe"  b "" c`, [String.raw`C:\Program Files\a.exe`, 'b', '', 'c']],
  [String.raw`a\\\b d"e f"g h`, [String.raw`a\\\b`, 'de fg', 'h']],
  [String.raw`a\\\"b "c\\" d`, [String.raw`a\"b`, 'c\\', 'd']],
  [`"a""b" "never closed`, ['a"b', 'never closed']],
])('the command line %s is split as the C runtime does', (line, words) => {
  expect(splitWindowsCommandLine(line)).toEqual(words)
})
