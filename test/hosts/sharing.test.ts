import { setImmediate } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { batched, memoized } from '../../src/main/hosts/sharing.ts'

test('callers during a slow question share the next one, and never its older answer', async () => {
  const questions = []
  const ask = batched(() => new Promise((resolve, reject) => questions.push({ resolve, reject })))
  const first = ask()
  await setImmediate()
  const later = Promise.all([ask(), ask(), ask()])
  await setImmediate()
  expect(questions).toHaveLength(1)

  questions[0].reject(new Error('late'))
  await expect(first).rejects.toThrow('late')
  await setImmediate()
  questions[1].resolve('new')
  expect(await later).toEqual(['new', 'new', 'new'])
  expect(questions).toHaveLength(2)
})

test('an answer is memoized, and a failure is not', async () => {
  const source = vi.fn().mockRejectedValueOnce(new Error('cold')).mockResolvedValueOnce('id')
  const ask = memoized(source)
  await expect(ask()).rejects.toThrow('cold')
  expect([await ask(), await ask()]).toEqual(['id', 'id'])
})
