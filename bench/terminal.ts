import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tempFolder } from '../test/support/temp-folder.ts'
import { type Measurement, median, medians, percentile, time } from './measurement.ts'
import { bareShells, openTender, PROMPT, type Shell, type Tender, tenderShells } from './windows.ts'

const MEGABYTES = 50
const KEYS = 200
const KEY_GAP_MS = 30
const INTERRUPTS = 3

/** A log with a little colour, a hundred bytes to the line. */
export function writeLog(): string {
  const file = join(tempFolder(), 'log')
  const line = (at: number) => `${`\x1b[32m${at}\x1b[0m compiled src/module-${at % 977}.ts`.padEnd(99, ' .')}\n`
  writeFileSync(file, Array.from({ length: MEGABYTES * 10_000 }, (_, at) => line(at)).join(''))
  return file
}

export async function runToEnd(shell: Shell, command: string): Promise<number> {
  const mark = Math.random().toFixed(6)
  await shell.focus()
  await shell.type(`${command}; echo ${mark}`)
  return shell.press('Enter', `\n${mark}\n${PROMPT}`)
}

export async function benchThroughput(): Promise<Measurement[]> {
  const cat = `cat ${writeLog()}`
  const app = await openTender()
  const { shells, sizes } = await tenderShells(app, 1)
  const both = [...shells, ...(await bareShells(app.env, sizes))]
  const [visibleMs = 0, bareMs = 0] = await medians(3, ...both.map((shell) => () => runToEnd(shell, cat)))
  const [hiddenId = ''] = await app.paneIds()
  await app.newPane(() => app.command('New Shell'))
  const [hiddenMs = 0] = await medians(3, () => runHidden(app, hiddenId, cat))
  const speed = (ms: number) => `${(MEGABYTES / (ms / 1000)).toFixed(1)} MB/s`
  const row = (name: string, ms: number, target: number): Measurement => ({
    name,
    figure: `${speed(ms)} (${(bareMs / ms).toFixed(2)} ×)`,
    reference: speed(bareMs),
    target: `≥ ${target.toFixed(1)} ×`,
    met: bareMs / ms >= target,
  })
  return [row('`cat` of 50 MB, to the last line drawn', visibleMs, 1), row('The same in a hidden pane', hiddenMs, 1.5)]
}

/** The milliseconds until the screen of a pane that is out of view has the command's last line. */
function runHidden({ page }: Tender, paneId: string, command: string): Promise<number> {
  const mark = Math.random().toFixed(6)
  const input = JSON.stringify({ paneId, text: `${command}; echo ${mark}\r`, kind: 'typed' })
  return page.evaluate<number>(`(async () => {
    const began = performance.now()
    await tender.call('pane.input', ${input})
    while (!tenderQa.paneText('${paneId}', 2).endsWith('${mark}\\n${PROMPT}')) await new Promise((go) => setTimeout(go, 20))
    return performance.now() - began
  })()`)
}

export async function benchLatency(): Promise<Measurement[]> {
  const app = await openTender()
  const { shells, sizes } = await tenderShells(app, 2)
  const tender = await latencies(shells)
  // Closing the window would ask about the `yes` that still runs.
  app.electron.process().kill('SIGTERM')
  await app.exited
  const bare = await latencies(await bareShells(app.env, sizes))
  return [
    {
      name: 'Key to echo, p95, while another pane runs `yes`',
      figure: time(tender.echoMs),
      reference: time(bare.echoMs),
      target: '≤ 25 ms',
      met: tender.echoMs <= 25,
    },
    {
      name: 'Ctrl-C in `yes`, to the prompt',
      figure: time(tender.interruptMs),
      reference: time(bare.interruptMs),
      target: '≤ 300 ms',
      met: tender.interruptMs <= 300,
    },
  ]
}

async function latencies([flooded, typed]: Shell[]) {
  if (!flooded || !typed) throw new Error('Two shells are needed.')
  const flood = async () => {
    await flooded.focus()
    await flooded.type('yes')
    await flooded.press('Enter', 'y\ny')
    await sleep(1000)
  }
  const interrupts: number[] = []
  for (let round = 0; round < INTERRUPTS; round++) {
    await flood()
    interrupts.push(await flooded.press('Control+c', PROMPT))
  }

  await flood()
  await typed.focus()
  const echoes: number[] = []
  for (let at = 0; at < KEYS; at++) {
    const letter = String.fromCharCode(97 + (at % 26))
    echoes.push(await typed.press(letter, letter))
    await sleep(KEY_GAP_MS)
  }
  return { echoMs: percentile(echoes, 0.95), interruptMs: median(interrupts) }
}
