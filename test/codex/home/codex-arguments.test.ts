import fc from 'fast-check'
import { expect, it } from 'vitest'
import {
  opensIndex,
  profileIn,
  workingFolderIn,
  resumedIn,
  sqliteOverrideIn,
  withoutFeature,
  withSettings,
} from '../../../src/main/codex/home/codex-arguments.ts'
import { sqliteHomeArguments } from '../../../src/main/codex/home/home.ts'

const words = (line) => line.split(' ').filter(Boolean)
const ID = '01a2ad58-579a-72e3-ae41-2375b4bb71b3'

it.each([
  ['', 'OURS'],
  ['exec hi', 'OURS exec hi'],
  ['-c a=1 exec hi', '-c a=1 OURS exec hi'],
  ['-c a=1 exec --config b=2 hi', '-c a=1 exec --config b=2 OURS hi'],
  ['exec -ca=1 hi', 'exec -ca=1 OURS hi'],
  ['exec --config=a=1 hi', 'exec --config=a=1 OURS hi'],
  ['exec --cd here -- -c a=1', 'OURS exec --cd here -- -c a=1'],
  ['exec -c', 'OURS exec -c'],
])("puts settings after the user's last in %j", (line, expected) => {
  expect(withSettings(words(line), ['OURS'])).toEqual(words(expected))
})

it("disables a feature beside the user's own --disable", () => {
  expect(withoutFeature(words('-c a=1 exec --disable=x hi'), 'y')).toEqual(
    words('-c a=1 exec --disable=x --disable y hi'),
  )
})

it.each([
  [['-c', 'sqlite_home=/a b'], '/a b'],
  [['-c', ' sqlite_home = "/a\\"b" '], '/a"b'],
  [["--config=sqlite_home='C:\\дом'"], 'C:\\дом'],
  [['-c', 'sqlite_home="C:\\Users"'], 'C:\\Users'],
  [['-csqlite_home=/first', 'exec', '-c=sqlite_home=/last', '-c', 'a=1'], '/last'],
  [['-c', 'not_sqlite_home=/a', 'sqlite_home=/prompt', '--', '-c', 'sqlite_home=/a'], undefined],
])("finds the user's own index in %j", (args, folder) => {
  expect(sqliteOverrideIn(args)).toBe(folder)
})

it('reads back any folder that Tender names, whatever the arguments around it', () => {
  const args = fc.array(fc.constantFrom('exec', 'hi', '--', '-csqlite_home=x', '--config=a=1', '--json'))
  fc.assert(
    fc.property(args, fc.string({ unit: 'grapheme' }), (around, folder) => {
      expect(sqliteOverrideIn(withSettings(around, sqliteHomeArguments(folder)))).toBe(folder)
    }),
    { seed: 1 },
  )
})

it.each(['--version', 'exec --help', 'login --device-auth', '-c a=1 --enable x logout', 'mcp list'])(
  'lets %j go without the index',
  (line) => expect(opensIndex(words(line))).toBe(false),
)

it.each(['', 'exec login', '-p login', '-m help exec hi', '-- login', 'exec -- --help', 'mcp-server', 'unheard-of'])(
  'has %j wait for the index',
  (line) => expect(opensIndex(words(line))).toBe(true),
)

it('takes an id for a conversation only after resume or fork', () => {
  expect([`resume ${ID}`, `exec resume --json ${ID} hi`, `fork ${ID}`].map(words).map(resumedIn)).toEqual([ID, ID, ID])
  expect([`exec ${ID}`, 'resume --last'].map(words).map(resumedIn)).toEqual([null, null])
})

it.each([
  [['-p', 'work', '-C', 'a b'], 'work', 'a b'],
  [['exec', '--profile=work', '--cd=/x', 'hi'], 'work', '/x'],
  [['-pwork', 'resume', '-p', 'later'], 'later', undefined],
  [['--', '-p', 'work', '-C', '/x'], undefined, undefined],
])('finds the profile and the working folder in %j', (args, profile, folder) => {
  expect([profileIn(args), workingFolderIn(args)]).toEqual([profile, folder])
})
