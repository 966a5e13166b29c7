import { expect, test } from 'vitest'
import { copyOfConfig } from '../../../src/main/codex/home/config-copy.ts'

test.each([
  ['note', 'AKIAIOSFODNN7EXAMPLE'],
  ['note', 'Push with glpat-abcdefghij'],
  ['note', 'hf_abcdefghij'],
  ['note', 'eyJhbGciOiJub25lIn0.e30.'],
  ['note', 'sk-abcdefghij'],
  ['cookie', 'plain'],
  ['access_key', 'plain'],
  ['token_value', 'plain'],
])('a copy of a config leaves out %s = %j', (key, value) => {
  const { text, leftOut } = copyOfConfig({ own: { name: 'own', env_key: 'OWN_KEY', [key]: value } })
  expect(leftOut).toEqual([`own.${key}`])
  expect(text).not.toContain(value)
})
