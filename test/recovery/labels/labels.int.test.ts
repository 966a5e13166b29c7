import { expect, it } from 'vitest'
import { wordsOf } from '../../../src/shared/words/labels.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { labelledHome } from './fixtures/labelled-home.ts'

it.each(codexVersions)(
  'Codex $version gets its name, pin and goal back after a rebuild, and no file changes',
  async (codex) => {
    const { sync, labels, rebuild, files } = await labelledHome(codex)
    const [before, filesBefore] = [await labels(), files()]
    expect(before.map(({ kind }) => kind)).toEqual(['name', 'place', 'goal'])
    expect(await sync()).toBeNull()

    await rebuild('state_5', 'goals_1')
    expect(await labels()).toEqual([])
    expect(wordsOf(await sync())).toBe("Put back 1 name, 1 pin and 1 goal that Codex's rebuild had lost.")
    expect([await labels(), files()]).toEqual([before, filesBefore])
    expect(await sync()).toBeNull()
  },
)
