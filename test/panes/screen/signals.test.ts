import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HeadlessScreen } from '../../../src/main/panes/screen/headless-screen.ts'
import { DARK_THEME } from '../../../src/shared/terminal/themes.ts'

const parsed = (...sequences) =>
  new HeadlessScreen({ cols: 80, rows: 24 }, null, () => DARK_THEME).write(
    sequences.map((one) => `\x1b]${one}\x1b\\`).join(''),
  )
const base64 = (text) => Buffer.from(text).toString('base64')
const says = (text) => [{ type: 'notification', text }]

test.each([
  [
    [`7501;state=blocked:kind=permission:msg=${base64('Löschen? 削除')}`],
    [{ type: 'report', state: 'needs-you', message: 'Löschen? 削除' }],
  ],
  [['7501;state=done:id=subagent'], [{ type: 'part', id: 'subagent', state: 'done', message: '' }]],
  [['7501;state=constructor', '7501;'], []],
  [['9;Finished'], says('Finished')],
  [['9;4;1;50', '777;preexec', '99;i=1:p=close;'], []],
  [['777;notify;Build;passed; all of it'], says('Build: passed; all of it')],
  [['99;;Hello'], says('Hello')],
  [['99;i=a:d=0;Ti', '99;i=a:d=0;tle', `99;i=a:p=body:e=1;${base64('Body')}`], says('Title: Body')],
  [['99;i=a:d=0;Dropped', '99;i=b;Other'], says('Other')],
])('reads %j', async (sequences, signals) => {
  expect(await parsed(...sequences)).toEqual({ replies: '', signals })
})

test('the queries for status and for notifications are answered, and an id cannot carry a command back', async () => {
  expect((await parsed('7501;?', '99;i=a $(b):p=?;')).replies).toBe(
    '\x1b]7501;?\x1b\\\x1b]99;i=ab:p=?;p=title,body:o=always\x1b\\',
  )
})

test('any message is one line of printable text, of a bounded length', async () => {
  const pieces = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\x1b[2J', '\r\n', '\x07', '\u202e', 'x'.repeat(3000)),
  )
  const property = fc.asyncProperty(fc.array(pieces), async (all) => {
    const { signals } = await parsed(`7501;state=done:msg=${base64(all.join(''))}`)
    expect(signals).toHaveLength(1)
    expect(signals[0].message).toMatch(/^[^\p{Cc}\u202e]{0,500}$/u)
  })
  await fc.assert(property, { seed: 13 })
})
