import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import type { Page } from '@playwright/test'
import { codexHome } from '../../test/support/codex-home.ts'
import { ageLease, threadCount } from '../../test/support/codex-index.ts'
import { writeProgram } from '../../test/support/programs.ts'
import { STUB_ANSWER, stubModel } from '../../test/support/stub-model.ts'
import { until } from '../../test/support/until.ts'
import { CHECKPOINT_FILES, obstructIndexing, wedge } from '../../test/support/wedge.ts'
import { attach, type Command, paneText } from './attach.ts'

/** Called at each state worth a look. */
export type Observer = (state: string, page: Page) => Promise<unknown>
export type Scene = (tender: Command, observe: Observer) => Promise<void>

const PROMPT = 'Are you there?'

async function seen(page: Page, testId: string, attribute: string): Promise<void> {
  try {
    await page.locator(`[data-testid=${testId}][${attribute}]`).first().waitFor()
  } catch (cause) {
    throw new Error(`No ${testId} with ${attribute}. The window says:\n${await page.innerText('body')}`, { cause })
  }
}

function openCodexPane(page: Page): Promise<void> {
  return page.getByTestId('new-codex-pane').first().click()
}

/** The main job: a pane waits on a wedged home, starts by itself, and answers a prompt. */
export const recovery: Scene = async (tender, observe) => {
  const home = codexHome({ conversations: 3 * CHECKPOINT_FILES, bytesEach: 50_000, model: await stubModel() })
  await wedge(home)
  const letIndexingFinish = obstructIndexing(home, 2 * CHECKPOINT_FILES)
  const page = await attach(tender, home)
  await openCodexPane(page)
  await seen(page, 'home-status', 'data-state=leased')
  await seen(page, 'pane-notice', 'data-kind=waiting')
  await observe('wedged', page)

  ageLease(home, 0)
  await seen(page, 'pane-notice', 'data-kind=indexing')
  await until(() => threadCount(home) === 2 * CHECKPOINT_FILES)
  await observe('recovering', page)

  letIndexingFinish()
  await seen(page, 'home-status', 'data-state=ready')
  await ask(page)
  await observe('recovered', page)
  assert.equal(threadCount(home), home.conversations.length + 1)
}

async function ask(page: Page): Promise<void> {
  const shown = (text: string) => until(async () => (await paneText(page)).includes(text))
  await shown('stub default')
  // Sent as a paste with an end: Codex would take an Enter that follows fast typing for part of one.
  await page.keyboard.insertText(`\x1b[200~${PROMPT}\x1b[201~`)
  await shown(PROMPT)
  await page.keyboard.press('Enter')
  await shown(STUB_ANSWER)
}

export const givingUp: Scene = async (tender, observe) => {
  const home = codexHome({ conversations: 20 })
  await wedge(home, { leaseSecondsLeft: 0 })
  const failing = "console.error('Error: this Codex always fails'); process.exit(1)"
  const brokenCodex = writeProgram(home.project, 'codex', failing)
  const page = await attach(tender, home, { TENDER_CODEX: brokenCodex })
  await openCodexPane(page)
  await seen(page, 'pane-notice', 'data-kind=gave-up')
  await observe('gave-up', page)
}

export const damage: Scene = async (tender, observe) => {
  const home = codexHome({ conversations: 20 })
  const garbage = 'This is not a database. '.repeat(200)
  writeFileSync(home.database, garbage)
  const page = await attach(tender, home)
  await openCodexPane(page)
  await seen(page, 'home-status', 'data-state=damaged')
  await seen(page, 'pane-notice', 'data-kind=damaged')
  await observe('damaged', page)
  assert.equal(readFileSync(home.database, 'utf8'), garbage)
}
