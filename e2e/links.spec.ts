// Links whose text changes while the mouse is on their row.
import { typed } from '../test/support/programs.ts'
import { appOnNewHome } from './support/new-home.ts'
import { pointAt, recordUrls } from './support/terminal.ts'
import { expect, test } from './support/test.ts'

test('a click opens the link that is there now, although the mouse came before it', async () => {
  const app = await appOnNewHome()
  const { page } = app
  const urls = await recordUrls(app)
  const pane = await app.newShell()
  const hidden = (name) => `\x1b]8;;http://127.0.0.1:9/${name}\x07${name}\x1b]8;;\x07`
  const rows = ['nothing', hidden('first'), 'http://127.0.0.1:9/second', hidden('third')]
  // The top row of the alternate screen shows the next of these at each key.
  await pane.run(
    typed(String.raw`const rows = ${JSON.stringify(rows)}
      const draw = () => print('\x1b[H\x1b[K' + rows.shift() + '\x1b[40Gbeside')
      process.stdin.setRawMode(true).on('data', draw)
      print('\x1b[?1049h'); draw()`),
  )
  const [link, beside] = [await pointAt(pane, 'nothing'), await pointAt(pane, 'beside')]
  const moveTo = ({ x, y }) => page.mouse.move(x, y)
  const draw = async (text) => {
    await page.keyboard.press('n')
    await pointAt(pane, text)
  }
  const clickOpens = async (name) => {
    await page.keyboard.down('ControlOrMeta')
    await page.mouse.down()
    await page.mouse.up()
    await page.keyboard.up('ControlOrMeta')
    await expect.poll(urls).toEqual([`http://127.0.0.1:9/${name}`])
  }

  await test.step('it appeared under the resting mouse', async () => {
    await moveTo(link)
    await draw('first')
    await clickOpens('first')
  })

  await test.step('it replaced another while the mouse was beside that', async () => {
    await moveTo({ ...beside, y: beside.y + 100 })
    await moveTo(beside)
    await draw('second')
    await moveTo(link)
    await clickOpens('second')
  })

  await test.step('the mouse left the terminal from it, and came back to the same cell', async () => {
    await moveTo({ x: 0, y: 0 })
    await draw('third')
    await moveTo(link)
    await clickOpens('third')
  })
})
