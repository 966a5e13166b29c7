// Links, pictures, the clipboard, the mouse and input methods in a pane.
import { spawn } from 'node:child_process'
import { existsSync, mkdirSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { crc32, deflateSync } from 'node:zlib'
import { run } from '../test/support/child.ts'
import { defer } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { agentUser } from '../test/support/other-agents.ts'
import { typed, writeProgram } from '../test/support/programs.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { CODEX_IS_UP, launchApp, thenPrompt } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { clickLink, composeAndBreakLine, dropFiles, pointAt, recordUrls } from './support/terminal.ts'
import { expect, SLOW, test } from './support/test.ts'

const URL = 'http://127.0.0.1:9/page'

const linesOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [])
const copying = (text) => JSON.stringify(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`)
/** A program that notes its arguments, from the `first` on. */
const noting = (file, first) => `fs.appendFileSync(${JSON.stringify(file)}, args.slice(${first}).join(' ') + '\\n')`

test('a click, a key or a copy has one taker, and a program that is killed keeps none', async () => {
  const folder = tempFolder()
  const [opened, received] = [join(folder, 'opened'), join(folder, 'received')]
  const editor = writeProgram(folder, 'code', noting(opened, 1))
  const app = await appOnNewHome()
  const { page, electron, home } = app
  await page.evaluate(async (program) => {
    const { settings } = (await window.tender.call('app.state')).value
    await window.tender.call('app.save-settings', { ...settings, editor: [program] })
  }, editor)
  const urls = await recordUrls(app)
  await electron.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      globalThis.menu = this
    }
  })
  const clipboard = () => electron.evaluate(({ clipboard }) => clipboard.readText())
  const long = `${'long-'.repeat(30)}日本語.ts`
  mkdirSync(join(home.project, 'src'))
  for (const name of ['a.ts', long]) writeFileSync(join(home.project, 'src', name), '')

  const pane = await app.newShell()
  await pane.run(
    typed(String.raw`report('idle'); notePid('pid'); fs.writeFileSync(${JSON.stringify(received)}, '')
      process.stdin.setRawMode(true)
      print('\x1b[?1003;1006h日本🎉 (src/a.ts:12:3) src/none.ts:1\nsrc/${long}:7\n${URL}\nready\n')
      process.stdin.on('data', (data) => {
        fs.appendFileSync(${JSON.stringify(received)}, data)
        if (data.includes('c')) print(${copying('from the program é')} + '\x1b]52;c;?\x07\x1b]52;c;\x07asked\n')
      })
      const waiting = setInterval(() => fs.existsSync('go') && (clearInterval(waiting), print(${copying('unseen')} + 'went\n')), 20)`),
  )
  await pane.shows('ready')
  /** What the program has read since the last call, but for moves of the mouse. */
  const read = async () => {
    await page.keyboard.press('Period')
    await expect.poll(() => readFileSync(received, 'utf8')).toContain('.')
    const text = readFileSync(received, 'utf8')
    writeFileSync(received, '')
    return text.replace(/\x1b\[<(35|43|51);\d+;\d+M|\./g, '')
  }

  await test.step('a URL opens once, and the program is not told of that click', async () => {
    await clickLink(app, pane, '127.0.0.1', { clickCount: 2 })
    await clickLink(app, pane, '127.0.0.1', { button: 'middle' })
    expect(await read()).not.toMatch(/<(0|8|16);/)
    expect(await urls()).toEqual([URL])
  })

  await test.step('a path opens the editor at its line, if the file exists', async () => {
    await clickLink(app, pane, 'a.ts:12')
    await expect.poll(() => linesOf(opened)).toEqual([`--goto ${join(home.project, 'src', 'a.ts')}:12:3`])
    await clickLink(app, pane, '.ts:7')
    await expect.poll(() => linesOf(opened)[1]).toBe(`--goto ${join(home.project, 'src', long)}:7:1`)
    const { x, y } = await pointAt(pane, 'none.ts')
    await page.mouse.move(x, y)
    await page.keyboard.down('ControlOrMeta')
    await page.mouse.click(x, y)
    await page.keyboard.up('ControlOrMeta')
    // That one was no link, so it was the program's.
    expect((await read()).match(/<(0|16);\d+;\d+M/g)).toHaveLength(1)
  })

  await test.step('Shift+Enter comes after the syllable that was being composed', async () => {
    await composeAndBreakLine(app, '한')
    await composeAndBreakLine(app, '글', false)
    expect(await read()).toBe('한\x1b\r글\x1b\r')
  })

  await test.step('the focused pane may copy, and may not read or clear the clipboard', async () => {
    await page.keyboard.press('c')
    await pane.shows('asked')
    await expect.poll(clipboard).toBe('from the program é')
    expect(await read()).toBe('c')
  })

  // The command reads the screen that has seen the request.
  const timesAsked = async () => (await tender(['pane', 'read', pane.id], app.env)).stdout.match(/asked/g).length

  await test.step('it may not while the user is in another app', async () => {
    const tell = (event) => electron.evaluate(({ app }, name) => void app.emit(name), event)
    await electron.evaluate(({ clipboard }) => clipboard.writeText('mine'))
    await tell('browser-window-blur')
    await page.keyboard.press('c')
    await expect.poll(timesAsked).toBe(2)
    await tell('browser-window-focus')
    expect([await clipboard(), await read()]).toEqual(['mine', 'c'])
  })

  await test.step('nor while the Overview covers it', async () => {
    await app.press('overview')
    await expect(page.getByRole('dialog')).toBeVisible()
    await page.evaluate((paneId) => window.tender.call('pane.input', { paneId, text: 'c', kind: 'typed' }), pane.id)
    await expect.poll(timesAsked).toBe(3)
    await page.keyboard.press('Escape')
    await expect(pane.element.locator('.xterm')).toHaveClass(/\bfocus\b/)
    expect([await clipboard(), await read()]).toEqual(['mine', 'c'])
  })

  await test.step("a right click offers copy and paste, and is not the program's", async () => {
    const choose = (id) => electron.evaluate((_, item) => globalThis.menu.getMenuItemById(item).click(), id)
    await electron.evaluate(({ clipboard }) => clipboard.writeText('pasted'))
    await pane.element.click({ button: 'right' })
    await expect.poll(() => electron.evaluate(() => Boolean(globalThis.menu))).toBe(true)
    await choose('paste')
    await expect.poll(() => readFileSync(received, 'utf8')).toContain('pasted')
    expect(await read()).toBe('pasted')
    await app.press('select-all')
    await pane.element.click({ button: 'right' })
    await choose('copy')
    await expect.poll(clipboard).toContain('src/none.ts')
  })

  await test.step('so does one in a field', async () => {
    await electron.evaluate(({ clipboard }) => clipboard.writeText('pasted'))
    await app.press('palette')
    const field = page.getByRole('dialog').getByRole('combobox')
    await field.click({ button: 'right' })
    const offered = () =>
      electron.evaluate(() => globalThis.menu.items.filter(({ enabled }) => enabled).map(({ label }) => label))
    await expect.poll(offered).toEqual(['Paste'])
    await electron.evaluate(() => globalThis.menu.getMenuItemById('paste').click())
    await expect(field).toHaveValue('pasted')
    await page.keyboard.press('Escape')
  })

  await test.step('no other pane may copy, nor one that is shown again', async () => {
    await electron.evaluate(({ clipboard }) => clipboard.writeText('mine'))
    await app.newShell()
    writeFileSync(join(home.project, 'go'), '')
    await pane.shows('went')
    await app.press('previous-tab')
    await expect(pane.element.locator('.xterm-rows')).toContainText('went')
    await page.reload()
    await expect(pane.element.locator('.xterm-rows')).toContainText('went')
    expect(await clipboard()).toBe('mine')
  })

  await test.step('once the program is killed, the mouse types nothing', async () => {
    await expect(pane.element.locator('.xterm')).toHaveClass(/enable-mouse-events/)
    process.kill(Number(readFileSync(join(home.project, 'pid'), 'utf8')), 'SIGKILL')
    await expect(pane.element.locator('.xterm')).not.toHaveClass(/enable-mouse-events/)
    await page.mouse.move(500, 300, { steps: 3 })
    await pane.run('echo clean$((1))')
    await pane.shows(thenPrompt(/\nclean1\n.*/))
  })
})

/** A PNG of one row of black pixels. */
function picture(width) {
  const chunk = (name, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)])
    bytes.writeUInt32BE(data.length)
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4)
    return bytes
  }
  const header = chunk('IHDR', Buffer.from([0, 0, 0, width, 0, 0, 0, 1, 8, 0, 0, 0, 0]))
  const pixels = chunk('IDAT', deflateSync(Buffer.alloc(1 + width)))
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), header, pixels, chunk('IEND', Buffer.alloc(0))])
}

const widthsOfPicturesIn = (request) =>
  (request.match(/iVBORw0KGgo[\w+/]+/g) ?? []).map((base64) => Buffer.from(base64, 'base64').readUInt32BE(16))

/** Owns the X clipboard until another program takes it. */
async function setXClipboard(type, content) {
  const owner = spawn('xclip', ['-quiet', '-selection', 'clipboard', '-t', type], {
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const ended = new Promise((resolve) => owner.on('close', resolve))
  defer(() => (owner.kill(), ended))
  owner.stdin.end(content)
  await expect.poll(() => xClipboard(type)).toBe(String(content))
}

async function xClipboard(type = 'UTF8_STRING') {
  return (await run('xclip', ['-o', '-selection', 'clipboard', '-t', type])).stdout
}

test(
  'real Codex and Claude Code get pictures and Korean lines, copy, and leave no mode when killed',
  SLOW,
  async () => {
    const model = await stubModel()
    const home = codexHome({ model })
    const user = await agentUser()
    const env = { ...tenderEnv(home), ...user.env, CODEX_HOME: home.env.CODEX_HOME }
    const bin = tempFolder()
    const opened = join(bin, 'opened')
    for (const name of ['code', 'xdg-open']) writeProgram(bin, name, noting(opened, name === 'code' ? 1 : 0))
    env.PATH = [bin, user.env.PATH].join(delimiter)
    writeFileSync(join(env.HOME, '.bash_profile'), `PATH='${env.PATH}'\n`)
    // With no display, the agents have only the terminal through which to copy.
    writeFileSync(join(env.HOME, '.bashrc'), `unset DISPLAY; export BROWSER='${join(bin, 'xdg-open')}'\n`)
    const app = await launchApp(env)
    const { page } = app
    const urls = await recordUrls(app)
    const names = ['Screenshot 2027-01-01 at 9.41.00\u202fAM.png', "it's (2) $HOME\u202fPM.png"]
    const screenshots = names.map((name) => join(user.project, name))
    for (const [at, file] of screenshots.entries()) writeFileSync(file, picture(at + 2))
    for (const project of [user.project, home.project]) writeFileSync(join(project, 'notes.md'), '')
    const answer = `${STUB_ANSWER} See notes.md:12 and ${URL}`

    const agents = [
      [
        'Codex',
        `'${currentCodex.executable}' --no-daemon`,
        home.project,
        CODEX_IS_UP,
        model,
        () => JSON.stringify(model.requests.findLast((request) => JSON.stringify(request).includes('iVBOR'))),
      ],
      ['Claude Code', 'claude', user.project, /❯/, user.model, () => user.model.turns.at(-1)],
    ]
    for (const [agent, program, project, isUp, itsModel, lastRequest] of agents) {
      await test.step(agent, async () => {
        itsModel.script({ text: answer })
        await tender(['open', project], env)
        await expect(page.getByTestId('pane').filter({ visible: true })).toHaveCount(0)
        const pane = await app.newShell()
        await pane.run(`sh -c 'echo $$ > pid; exec "$0" "$@"' ${program}`)
        await pane.shows(isUp)
        await setXClipboard('image/png', picture(1))
        await app.press('paste')
        await pane.shows('[Image #1]')
        await dropFiles(app, screenshots)
        await pane.shows(/\[Image #2\] +\[Image #3\]/)
        await composeAndBreakLine(app, '한')
        await composeAndBreakLine(app, '글')
        await pane.shows(/한 *\n +글/)
        await tender(['pane', 'send', pane.id, 'look'], env)
        await pane.shows(STUB_ANSWER)
        expect(widthsOfPicturesIn(lastRequest()).toSorted()).toEqual([1, 2, 3])
        expect(lastRequest()).toContain(String.raw`한\n글\nlook`)

        await clickLink(app, pane, 'notes.md:12')
        await expect.poll(() => linesOf(opened)).toContain(`--goto ${join(project, 'notes.md')}:12:1`)
        await clickLink(app, pane, '127.0.0.1:9/page')
        await expect.poll(() => urls()).toEqual([URL])
        await checkScreen(app, `links-in-${agent}`, { anyImpact: true })

        await setXClipboard('UTF8_STRING', 'before')
        await tender(['pane', 'send', pane.id, '/copy'], env)
        if (agent === 'Codex') {
          await pane.shows('Copy whole response')
          await page.keyboard.press('Enter')
        }
        await expect.poll(() => xClipboard()).toContain(STUB_ANSWER)
        // Nor has the agent opened it, by now.
        expect(linesOf(opened).filter((line) => !line.startsWith('--goto'))).toEqual([])

        process.kill(-Number(readFileSync(join(project, 'pid'), 'utf8')), 'SIGKILL')
        await expect(pane.element.locator('.xterm')).not.toHaveClass(/enable-mouse-events/)
        await page.mouse.move(500, 300, { steps: 3 })
        await pane.run('echo clean$((1))')
        await pane.shows(thenPrompt(/Killed[^]*[#$] echo clean\S+\nclean1\n.*/))
      })
    }

    const saved = () => globSync(join(env.TENDER_DATA_DIR, '**', 'picture-*'))
    expect(saved().map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600])
    await app.terminate()
    expect(saved()).toEqual([])
  },
)
