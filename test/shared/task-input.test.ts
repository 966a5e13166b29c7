import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseHealthCheck, parseTaskName } from '../../src/shared/task-input.ts'

test.each([
  ['http://127.0.0.1:3000', ['127.0.0.1'], 3000],
  ['http://127.0.0.1:80/', ['127.0.0.1'], 80],
  ['https://[::1]:443/a@b/здоровье', ['::1'], 443],
  ['\uFEFF HTTP://LocalHost:5173/health\r\n', ['127.0.0.1', '::1'], 5173],
])('accepts the check %j', (url, addresses, port) => {
  expect(parseHealthCheck(url)).toEqual({ url: url.trim(), addresses, port })
})

test.each([
  ['', 'http://'],
  ['localhost:3000', 'http://'],
  ['ftp://127.0.0.1:21/', 'http://'],
  ['http://example.test:80/', 'loopback'],
  ['http://localhost.example.test:80/', 'loopback'],
  ['http://0.0.0.0:3000/', 'loopback'],
  ['http://127.0.0.2:3000/', 'loopback'],
  ['http://127.1:3000/', 'loopback'],
  ['http://[::]:3000/', 'loopback'],
  ['http://127.0.0.1/', 'explicit port'],
  ['http://[::1]/', 'explicit port'],
  ['http://127.0.0.1:0/', 'explicit port'],
  ['http://127.0.0.1:65536/', 'explicit port'],
  ['http://me:word@127.0.0.1:3000/', 'credentials'],
  ['http://@127.0.0.1:3000/', 'credentials'],
  ['http://127.0.0.1:3000/?', 'query'],
  ['http://127.0.0.1:3000/#top', 'fragment'],
  ['http://127.0.0.1:3000/a\r\nb', 'control character'],
  [`http://127.0.0.1:3000/${'a'.repeat(2000)}`, 'at most'],
])('refuses a check with its reason (%#)', (url, reason) => {
  expect(() => parseHealthCheck(url)).toThrow(reason)
})

test('any check that is accepted means the same loopback port to a URL parser', () => {
  const piece = fc.constantFrom('', '', '', ...'@:/\\?#. %[]0', 'example.test', '[::1]')
  const host = fc.constantFrom('127.0.0.1', '[::1]', 'localhost')
  const urls = fc.tuple(piece, host, piece, piece, piece).map(([a, b, c, d, e]) => `http://${a}${b}${c}:81${d}${e}`)
  let accepted = 0
  for (const url of fc.sample(urls, { seed: 1, numRuns: 5000 })) {
    let check
    try {
      check = parseHealthCheck(url)
    } catch {
      continue
    }
    accepted++
    expect(new URL(check.url)).toMatchObject({ port: String(check.port), username: '', search: '', hash: '' })
    expect(['127.0.0.1', '[::1]', 'localhost']).toContain(new URL(check.url).hostname)
  }
  expect(accepted).toBeGreaterThan(20)
})

test('a name may be in any script, and has one spelling', () => {
  expect(['test:watch', 'सर्वर', '开发 2', ' cafe\u0301 '].map(parseTaskName)).toEqual([
    'test:watch',
    'सर्वर',
    '开发 2',
    'café',
  ])
})

test.each(['', '../x', '<b>', '-rf', 'a\nb', 'a\u001b[2J', 'x'.repeat(65)])('refuses the name %j', (name) => {
  expect(() => parseTaskName(name)).toThrow('A task name')
})
