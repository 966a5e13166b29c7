import { expect, test } from 'vitest'
import { resetTimeIn } from '../../src/main/agents/reset-time.ts'

test.for([
  ["You've hit your 5-hour limit · resets 12:11pm (Asia/Kolkata)", '2027-01-01T04:41Z', '2027-01-01T06:41Z'],
  ['resets 12am (Europe/Oslo)', '2027-01-01T20:00Z', '2027-01-01T23:00Z'],
  ['resets 1am (America/Los_Angeles)', '2027-01-02T06:00Z', '2027-01-02T09:00Z'],
  ['resets 3pm (UTC)', '2027-01-01T15:00:30Z', '2027-01-01T15:00Z'],
  ['resets Jan 2, 3:30pm (UTC)', '2026-12-30T10:00Z', '2027-01-02T15:30Z'],
  ['resets Jan 2, 2027 at 3pm (UTC)', '2026-12-30T10:00Z', '2027-01-02T15:00Z'],
  // The clocks go forward in between.
  ['resets 4am (Europe/Oslo)', '2027-03-27T23:30Z', '2027-03-28T02:00Z'],
  // With no zone's name, all three are local.
  ['Access resets at\n3:05\u202fPM GMT+1.', '2027-01-01T16:00', '2027-01-02T15:05'],
  ['resets 3pm (Mars/Olympus)', '2027-01-01T00:00Z', null],
  ['API Error: 429 Too much', '2027-01-01T00:00Z', null],
])('"%s", said at %s, is %s', ([text, saidAt, reset]) => {
  expect(resetTimeIn(text, Date.parse(saidAt))).toBe(reset && Date.parse(reset))
})
