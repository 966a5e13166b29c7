// The Overview with 100 agents, against the same with 10.
import { openShell } from './footprint.ts'
import { inTurns, type Measurement, time } from './measurement.ts'
import { openTender, stateOf, type Tender } from './windows.ts'

const ROUNDS = 15

const REPORT = String.raw`printf '\033]7501;state=done:msg=%s\a' "$(echo 'All **12** tests pass.' | base64)"; cat`

/** The milliseconds from the next key to the end of the frame that shows a newly selected agent's answer. */
const WATCH_NEXT_KEY = `void (window.took = new Promise((resolve) => {
  let start
  addEventListener('keydown', (event) => (start = event.timeStamp), true)
  const answer = () => document.querySelector('[data-testid=overview-answer] strong')
  const before = answer()
  new MutationObserver((_, observer) => {
    if (!answer() || answer() === before) return
    observer.disconnect()
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)))
  }).observe(document.body, { childList: true, subtree: true })
}))`

async function withAgents(count: number): Promise<Tender> {
  const app = await openTender()
  const { activeWorkspaceId: workspaceId } = await stateOf(app)
  await openShell(app)
  const spec = { kind: 'command', command: ['bash', '-c', REPORT], timeLimitSeconds: null }
  for (let at = 0; at < count; at++)
    await app.page.evaluate(`tender.call('pane.open', ${JSON.stringify({ workspaceId, spec, focus: false })})`)
  await app.page
    .locator('.sidebar-pane [data-agent-state=done]')
    .nth(count - 1)
    .waitFor()
  return app
}

async function timeOf({ page }: Tender, press: () => Promise<void>): Promise<number> {
  await page.evaluate(WATCH_NEXT_KEY)
  await press()
  return page.evaluate<number>('window.took')
}

export async function benchOverview(): Promise<Measurement[]> {
  const apps = [await withAgents(100), await withAgents(10)]
  const measures = apps.flatMap((app) => [
    () => timeOf(app, () => app.press('overview')),
    async () => {
      const ms = await timeOf(app, () => app.page.keyboard.press('ArrowDown'))
      await app.page.keyboard.press('Escape')
      await app.page.getByTestId('overview').waitFor({ state: 'detached' })
      return ms
    },
  ])
  const [openMs = [], stepMs = [], fewOpenMs = [], fewStepMs = []] = await inTurns(ROUNDS, ...measures)
  const row = (name: string, samples: number[], few: number[], atMost: number): Measurement => ({
    name,
    samples,
    reference: { name: '10 agents', samples: few },
    format: time,
    target: { atMost },
  })
  return [
    row('Opening the Overview on 100 agents', openMs, fewOpenMs, 3),
    row("A key to the next agent's answer, among 100", stepMs, fewStepMs, 2),
  ]
}
