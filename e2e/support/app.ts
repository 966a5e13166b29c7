import { once } from 'node:events'
import { _electron, type ElectronApplication, expect, type Locator, type Page } from '@playwright/test'
import { electronCommand } from '../../launcher/electron.js'
import { unlessAborted } from '../../src/main/hosts/sharing.ts'
import type { CommandId } from '../../src/shared/commands.ts'
import { defer } from '../../test/support/clean-up.ts'
import type { Env } from '../../test/support/hermetic-env.ts'
import { isWindows } from '../../test/support/systems.ts'
import { keysOf } from './keys.ts'
import { failOnPageErrors } from './page-errors.ts'

export interface Pane {
  id: string
  element: Locator
  notice: Locator
  text(): Promise<string>
  /** Waits until the terminal shows it. */
  shows(expected: string | RegExp): Promise<void>
  /** Types a line into a shell. */
  run(line: string): Promise<void>
  /** Types a prompt into Codex, which would take an Enter in the same burst for part of a paste. */
  prompt(text: string): Promise<void>
}

export interface App {
  electron: ElectronApplication
  page: Page
  pid: number
  exited: Promise<{ code: number | null; signal: string | null }>
  pane(id: string): Pane
  paneIds(): Promise<string[]>
  /** The pane that `open` adds. */
  newPane(open: () => Promise<unknown>): Promise<Pane>
  /** Resolves at its prompt. */
  newShell(): Promise<Pane>
  newCodex(): Promise<Pane>
  /** Presses a command's shortcut. */
  press(id: CommandId): Promise<void>
  /** Runs a command of the palette. */
  command(label: string): Promise<void>
  /** Asks the app to quit, as closing its window does. It may ask a question first. */
  closeWindow(): Promise<void>
  /** Ends the app as SIGTERM does, with no question, and waits for the exit. */
  terminate(): App['exited']
  /** Closes the window once the first index is built and no agent works, so that nothing is asked, and waits for the exit. */
  quit(): App['exited']
}

/** Longer than the app allows its whole clean-up. One that still runs then is killed, and fails its test. */
const STUCK_MS = 100_000

/** That of bash, or of PowerShell. */
export const PROMPT = /(?:[$#]|PS .*>)$/
export const CODEX_IS_UP = /stub default/

/** Matches a screen that ends in `before` and a prompt. */
export function thenPrompt(before: RegExp): RegExp {
  return new RegExp(before.source + PROMPT.source)
}

/**
 * The built app in real Electron. If it still runs at clean-up, it is sent SIGTERM, and must end in good order. An error
 * in its page fails the test.
 */
export async function launchApp(env: Env, folder?: string): Promise<App> {
  const { file, args } = await electronCommand()
  const electron = await _electron.launch({
    executablePath: file,
    args: [...args, ...(folder ? [`--folder=${folder}`] : [])],
    env: { TENDER_QA: '1', ...env },
  })
  evaluateAsAsync(electron)
  const child = electron.process()
  const exited = once(child, 'exit').then(([code, signal]) => ({ code, signal }))
  let stderr = ''
  child.stderr?.on('data', (data) => (stderr = (stderr + data).slice(-4000)))
  // Chromium's helpers write to the profile for a moment longer. They hold the app's output until they end.
  const closed = once(child, 'close')
  const exitedInTime = () => {
    const stuck = setTimeout(() => child.kill('SIGKILL'), STUCK_MS)
    return exited.finally(() => clearTimeout(stuck))
  }
  const terminate = async () => {
    if (!isWindows) child.kill('SIGTERM')
    // Windows would kill the app outright, so its handler is called instead. That fails if it has ended already.
    else await electron.evaluate(() => void setImmediate(() => process.emit('SIGTERM', 'SIGTERM'))).catch(() => {})
    return exitedInTime()
  }
  defer(async () => {
    const wasRunning = child.exitCode === null && child.signalCode === null
    const { code, signal } = await terminate()
    await unlessAborted(closed, AbortSignal.timeout(STUCK_MS)).catch(() => {
      throw new Error(`A helper of the app has outlived it.\n${stderr}`)
    })
    const diedOfIt = isWindows ? code === 1 : signal === 'SIGTERM'
    if (wasRunning && !diedOfIt && code !== 0) throw new Error(`The app ended with ${signal ?? code}.\n${stderr}`)
  })
  electron.context().setDefaultTimeout(STUCK_MS)
  await failOnPageErrors(electron.context())
  const page = await electron.firstWindow()
  await page.getByTestId('new-shell-pane').waitFor()
  const quit = async () => {
    await page.locator('[data-state=ready][data-phase=idle]').first().waitFor()
    // Codex shows its spinner for a moment while it starts.
    await expect(page.locator('[data-agent-state=working]')).toHaveCount(0)
    await closeWindow(electron)
    return exitedInTime()
  }
  return {
    electron,
    // On Windows, Playwright's own child is a shell around the app.
    pid: await electron.evaluate(() => process.pid),
    exited,
    ...drive(page),
    closeWindow: () => closeWindow(electron),
    terminate,
    quit,
  }
}

type Driver = Omit<App, 'electron' | 'pid' | 'exited' | 'closeWindow' | 'terminate' | 'quit'>

/** What can be done through the page alone, however it was reached. `platform` is the one that the page was told. */
export function drive(page: Page, platform: string = process.platform): Driver {
  const press = (id: CommandId) => page.keyboard.press(keysOf(id, platform))
  const paneIds = () => page.getByTestId('pane').evaluateAll((panes) => panes.map((pane) => pane.dataset.paneId ?? ''))
  const newPane = async (open: () => Promise<unknown>) => {
    const before = await paneIds()
    await open()
    await expect(page.getByTestId('pane')).toHaveCount(before.length + 1)
    return paneOf(page, (await paneIds()).find((id) => !before.includes(id)) ?? '')
  }
  return {
    page,
    paneIds,
    newPane,
    press,
    pane: (id) => paneOf(page, id),
    newCodex: () => newPane(() => page.getByTestId('new-codex-pane').click()),
    async newShell() {
      const pane = await newPane(() => page.getByTestId('new-shell-pane').click())
      await pane.shows(PROMPT)
      return pane
    },
    async command(label) {
      await press('palette')
      await page.getByRole('dialog').getByRole('combobox').fill(label)
      await page.keyboard.press('Enter')
    },
  }
}

function paneOf(page: Page, id: string): Pane {
  const element = page.locator(`[data-pane-id="${id}"]`)
  const text = () => page.evaluate<string>(`window.tenderQa?.paneText(${JSON.stringify(id)}) ?? ''`)
  const shows = (expected: string | RegExp) => expect.poll(text, { intervals: [25] }).toMatch(expected)
  const enter = async (input: string) => {
    await element.locator('.xterm-helper-textarea').focus()
    // xterm ignores inserted text until it has seen the last key go up, which a shortcut can have taken elsewhere.
    await page.keyboard.up('Shift')
    await page.keyboard.insertText(input)
  }
  return {
    id,
    element,
    notice: element.getByTestId('pane-notice'),
    text,
    shows,
    async run(line) {
      await enter(line)
      await page.keyboard.press('Enter')
    },
    async prompt(prompt) {
      await shows(CODEX_IS_UP)
      await enter(`\x1b[200~${prompt}\x1b[201~`)
      await shows(prompt)
      await page.keyboard.press('Enter')
    },
  }
}

/**
 * Has each function that is evaluated in the main process return a promise. V8's inspector holds a plain result only
 * weakly until the next microtask, and a busy app can collect it first, which fails the call.
 */
function evaluateAsAsync(electron: ElectronApplication): void {
  const evaluate = electron.evaluate.bind(electron)
  electron.evaluate = (work: unknown, argument?: unknown) => {
    // Playwright sends a function as its text.
    const toString = () => `async (electron, argument) => (${String(work)})(electron, argument)`
    return evaluate(
      Object.assign((): never => undefined as never, { toString }),
      argument,
    )
  }
}

function closeWindow(electron: ElectronApplication): Promise<void> {
  return electron.evaluate(({ BrowserWindow }) => void setImmediate(() => BrowserWindow.getAllWindows()[0]?.close()))
}
