import { win32 } from 'node:path'
import { expect, test } from 'vitest'
import { runningText } from '../../src/main/panes/shell-text.ts'

const run = (name, text) => runningText({ file: `C:\\bin\\${name}`, args: [], cwd: 'C:\\', env: {} }, text, win32)

test("on Windows a shell's text is in no argument that could be quoted again", () => {
  const text = 'npm ci && echo "é %TENDER_PORT%"'
  expect(Buffer.from(run('pwsh.exe', text).args.at(-1), 'base64').toString('utf16le')).toBe(text)
  expect(run('powershell.exe', 'npm ci; npm test').file).toBe('C:\\bin\\powershell.exe')
  for (const name of ['cmd.exe', 'powershell.exe'])
    expect(run(name, text)).toMatchObject({
      file: expect.stringMatching(/cmd\.exe$/),
      env: { TENDER_SHELL_TEXT: `"${text}"` },
    })
})
