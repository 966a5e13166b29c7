import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { tempFolder } from '../test/support/temp-folder.ts'
import { type Measurement, inTurns, percentile, time } from './measurement.ts'
import { bareShells, openTender, PROMPT, type Shell, type Tender, tenderShells } from './windows.ts'

const MEGABYTES = 20
const KEYS = 200
const KEY_GAP_MS = 30
const INTERRUPTS = 3

/** What builds, tests and agents print: colours of every depth, other scripts, emoji, boxes and lines that wrap. */
const LINES = [
  (at: number) => `\x1b[32m${at}\x1b[0m compiled src/module-${at % 977}.ts in ${at % 89} ms, with no warnings`,
  (at: number) => `\x1b[1;38;5;${at % 256}m✓\x1b[0m тест ${at} пройден \x1b[2m(δοκιμή, اختبار, परीक्षण)\x1b[0m`,
  (at: number) =>
    `\x1b[48;2;20;${at % 90};30m\x1b[38;2;200;220;${at % 256}m+ const 名前 = '設定を読み込みました 완료'\x1b[0m`,
  (at: number) => `│ 🚀 step ${at} 👩‍💻 cafe\u0301 ├${'─'.repeat(20)}┤`,
  (at: number) => `\x1b[31merror\x1b[0m ${at}: ${'at resolve (node_modules/loader/index.js:10:4) '.repeat(5)}`,
]

export function writeLog(): string {
  const file = join(tempFolder(), 'log')
  const blocks: Buffer[] = []
  for (let bytes = 0; bytes < MEGABYTES * 1e6; bytes += blocks.at(-1)?.length ?? 0)
    blocks.push(Buffer.from(LINES.map((line) => `${line(blocks.length)}\n`).join('')))
  writeFileSync(file, Buffer.concat(blocks))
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
  const [visibleMs = [], bareMs = []] = await inTurns(3, ...both.map((shell) => () => runToEnd(shell, cat)))
  const [hiddenId = ''] = await app.paneIds()
  await app.newPane(() => app.command('New Shell'))
  const [hiddenMs = []] = await inTurns(3, () => runHidden(app, hiddenId, cat))
  const speed = (ms: number) => MEGABYTES / (ms / 1000)
  const row = (name: string, samples: number[], atLeast: number): Measurement => ({
    name,
    samples: samples.map(speed),
    reference: { name: 'bare', samples: bareMs.map(speed) },
    format: (value) => `${value.toFixed(1)} MB/s`,
    target: { atLeast },
  })
  return [row('`cat` of 20 MB, to the last line drawn', visibleMs, 1), row('The same in a hidden pane', hiddenMs, 1.5)]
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
      samples: tender.echoes,
      reference: { name: 'bare', samples: bare.echoes },
      format: time,
      statistic: (samples) => percentile(samples, 0.95),
      target: { atMost: 0.6 },
    },
    {
      name: 'Ctrl-C in `yes`, to the prompt',
      samples: tender.interrupts,
      reference: { name: 'bare', samples: bare.interrupts },
      format: time,
      target: { atMost: 0.5 },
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
  return { echoes, interrupts }
}
