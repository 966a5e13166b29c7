import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { _electron, type Page } from '@playwright/test'
import { type App, launchApp } from '../e2e/support/app.ts'
import { electronCommand } from '../launcher/electron.js'
import type { AppState } from '../src/shared/app-state.ts'
import { defer } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import type { Env } from '../test/support/hermetic-env.ts'
import { tenderEnv } from '../test/support/tender.ts'

export interface Size {
  cols: number
  rows: number
}

/** A shell in either window. */
export interface Shell {
  page: Page
  focus(): Promise<void>
  /** The milliseconds from the key to the frame in which the last rows end with `ending`. */
  press(key: string, ending: string): Promise<number>
  type(text: string): Promise<void>
}

/** More than a window has. */
const MANY_ROWS = 60

const PATIENCE_MS = 60_000

export const PROMPT = 'ready>'

export type Tender = App & { env: Env }

export async function openTender(): Promise<Tender> {
  const home = codexHome()
  const env = tenderEnv(home)
  writeFileSync(join(env.HOME ?? '', '.bashrc'), `PS1='${PROMPT}'\n`)
  const app = await launchApp(env, home.project)
  await app.page.locator('[data-state=ready][data-phase=idle]').waitFor()
  return { ...app, env }
}

export function stateOf({ page }: App): Promise<AppState> {
  return page.evaluate<AppState>(`tender.call('app.state').then(({ value }) => value)`)
}

/** Shells side by side in Tender, and the sizes that they got. */
export async function tenderShells(app: App, count: number): Promise<{ shells: Shell[]; sizes: Size[] }> {
  const [shells, sizes]: [Shell[], Size[]] = [[], []]
  for (let at = 0; at < count; at++) await app.newPane(() => app.command('Split Right'))
  for (const id of await app.paneIds()) {
    const shell = await shellIn(app.page, id, `[data-pane-id="${id}"]`)
    await shell.type('stty size')
    await shell.press('Enter', `\n${PROMPT}`)
    const [, rows, cols] = /^(\d+) (\d+)$/m.exec(await app.pane(id).text()) ?? []
    shells.push(await shellIn(app.page, id, `[data-pane-id="${id}"]`, Number(rows)))
    sizes.push({ cols: Number(cols), rows: Number(rows) })
  }
  return { shells, sizes }
}

export async function bareCommand(env: Env, sizes: Size[]) {
  const { file, args } = await electronCommand()
  return {
    file,
    args: [...args.slice(0, -1), join(import.meta.dirname, 'bare')],
    env: { ...env, BARE_SIZES: JSON.stringify(sizes) },
  }
}

export async function bareShells(tenderEnvironment: Env, sizes: Size[]): Promise<Shell[]> {
  const { file, args, env } = await bareCommand(tenderEnvironment, sizes)
  const electron = await _electron.launch({ executablePath: file, args, env })
  const child = electron.process()
  const exited = once(child, 'exit')
  defer(() => child.kill('SIGKILL') && exited)
  const page = await electron.firstWindow()
  const shells: Shell[] = []
  for (const [id, { rows }] of sizes.entries()) shells.push(await shellIn(page, String(id), `#terminal-${id}`, rows))
  return shells
}

/** Given no more `rows` than the terminal has, Tender's page reads its own terminal even in a flood. */
async function shellIn(page: Page, id: string, selector: string, rows = MANY_ROWS): Promise<Shell> {
  const focus = () => page.locator(`${selector} textarea`).focus()
  const endsWith = (ending: string) => `window.tenderQa.paneText('${id}', ${rows}).endsWith(${JSON.stringify(ending)})`
  const frameShowing = (ending: string) => `new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error('The terminal never showed what was expected.')), ${PATIENCE_MS})
    const look = () => {
      if (!${endsWith(ending)}) return requestAnimationFrame(look)
      clearTimeout(timer)
      resolve(performance.now())
    }
    requestAnimationFrame(look)
  })`
  await focus()
  await page.evaluate(frameShowing(PROMPT))
  return {
    page,
    focus,
    type: (text) => page.keyboard.insertText(text),
    async press(key, ending) {
      const pressed = `new Promise((resolve) => addEventListener('keydown', function hear(event) {
        if (event.key === 'Control') return
        removeEventListener('keydown', hear, true)
        resolve(event.timeStamp)
      }, true))`
      await page.evaluate(
        `void (window.took = ${pressed}.then(async (start) => (await ${frameShowing(ending)}) - start))`,
      )
      await page.keyboard.press(key)
      return page.evaluate<number>('window.took')
    },
  }
}
