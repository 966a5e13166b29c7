// Where Wine differs from Windows, with no code of Tender's. When one of these fails, Wine has been mended: run the
// cases that were skipped for it.
import { join } from 'node:path'
import koffi from 'koffi'
import { expect, test } from 'vitest'
import { isWine } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'

// Rust's `File::unlock` unlocks twice, and accepts only ERROR_NOT_LOCKED (158) from the second call. So Codex 0.177.3
// exits with "Lock violation. (os error 33)" once it has opened its index.
test.runIf(isWine)('Wine calls it a lock violation to unlock a file that is not locked', () => {
  const kernel = koffi.load('kernel32.dll')
  const open = kernel.func('void *CreateFileW(str16, uint32, uint32, void *, uint32, uint32, void *)')
  const unlock = kernel.func('int UnlockFile(void *, uint32, uint32, uint32, uint32)')
  const [lastError, close] = [kernel.func('uint32 GetLastError()'), kernel.func('int CloseHandle(void *)')]
  const [GENERIC_WRITE, CREATE_NEW, ERROR_LOCK_VIOLATION] = [0x4000_0000, 1, 33]
  const file = open(join(tempFolder(), 'lock'), GENERIC_WRITE, 0, null, CREATE_NEW, 0, null)
  const outcome = [unlock(file, 0, 0, 1, 0), lastError()]
  close(file)
  expect(outcome).toEqual([0, ERROR_LOCK_VIOLATION])
})
