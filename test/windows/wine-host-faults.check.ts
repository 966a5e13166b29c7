// Where Wine differs from Windows in what hosts and panes need, with no code of Tender's. When one of these fails, Wine
// has been mended: run the cases that were skipped or changed for it.
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import koffi from 'koffi'
import { expect, test } from 'vitest'
import { isWine } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'

test.runIf(isWine)('Wine makes no junctions', () => {
  expect(() => symlinkSync(tempFolder(), join(tempFolder(), 'link'), 'junction')).toThrow('ENOTSUP')
})

// The ConPTY that node-pty brings opens `\Reference` under a console's server, and so fails with the same status.
test.runIf(isWine)('Wine refuses a name under a console that begins with a backslash', () => {
  const name = koffi.struct({ length: 'uint16', room: 'uint16', text: 'str16' })
  const object = koffi.struct({
    size: 'uint32',
    root: 'int64',
    name: koffi.pointer(name),
    rest: koffi.array('int64', 3),
  })
  const openFile = koffi
    .load('ntdll.dll')
    .func('NtOpenFile', 'uint32', ['void *', 'uint32', koffi.pointer(object), 'void *', 'uint32', 'uint32'])
  const [GENERIC_ALL, STATUS_INVALID_PARAMETER] = [0x1000_0000, 0xc000_000d]
  const handle = BigInt64Array.of(0n)
  const open = (text, root) => {
    const attributes = {
      size: 48,
      root,
      name: { length: text.length * 2, room: text.length * 2, text },
      rest: [0, 0, 0],
    }
    return openFile(handle, GENERIC_ALL, attributes, Buffer.alloc(16), 7, 0)
  }
  expect(open('\\Device\\ConDrv\\Server', 0)).toBe(0)
  const [server] = handle
  expect([open('\\Reference', server), open('Reference', server)]).toEqual([STATUS_INVALID_PARAMETER, 0])
})
