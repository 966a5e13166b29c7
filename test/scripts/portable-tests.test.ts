// `npm test` also runs on macOS and Windows, and nothing that runs on Linux would notice these.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

const root = join(import.meta.dirname, '../..')

function filesWith(pattern, files) {
  const paths = globSync(files, { cwd: root, exclude: ['test/programs', 'test/hosts'] }).map((file) => join(root, file))
  expect(paths.length).toBeGreaterThan(15)
  return paths.filter((path) => path !== import.meta.filename && pattern.test(readFileSync(path, 'utf8')))
}

test('no test runs setsid, which only Linux has', () => {
  expect(filesWith(/\bsetsid\b/, '{test,e2e}/**/!(*.slow.test).ts')).toEqual([])
})

test('no shared fixture runs sh, which Windows lacks', () => {
  // A git hook may begin with it, since Git for Windows runs hooks in a shell of its own.
  expect(filesWith(/(?<!#!)\/bin\/(ba)?sh\b(?!' })|'sh'/, '{test,e2e}/**/{support,fixtures}/*.ts')).toEqual([])
})

test('no test spells out a shortcut, since macOS has others', () => {
  expect(filesWith(/\b(Control\w*|Alt)\+(Shift\+|Page|[=,0-])/, 'e2e/**/*.ts')).toEqual([])
})
