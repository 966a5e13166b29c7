// A history of Codex's, the same at every run. Files average 75 kB, a tenth of it speech, and words follow Zipf's law.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const COMMONEST =
  `the to a and of in is it that for this with i you on be not as are test file if can now we from so an will
code have error but or use when function run all no by at should change add then which has only new fix type one also
value return there check each do build line need call name because before after does first config update into still
string make data user case same import state path other server request command version module failed upload retry`.split(
    /\s+/,
  )

/** Heaps' law gives English about so many distinct words in 20 million. */
const VOCABULARY = 200_000
const ONSETS = 't t s s c c p p d r r m b f l n h w g v st pr tr ch th sh con re in de ex a e i o u'.split(' ')
const ENDINGS = 'a e e i o u an en in on er or ar al el es it at ed ing ent ion ly'.split(' ')
const FOREIGN = ['修复上传重试的问题', 'テストが失敗しました', 'déjà', 'größer', 'проверка', '→', '✅']

/** Of a turn, on average. A conversation has 4.5 turns on average, and a few have a hundred. */
const TURN = { promptWords: 35, answerWords: 175, calls: 3, outputBytes: 3100, reasoningBytes: 1200 }
const INSTRUCTIONS_BYTES = 3500
const PROJECTS = 40
const INTERVAL_MS = 1_500_000

export interface Corpus {
  /** The word of this rank. 0 is the commonest. */
  word(rank: number): string
  /** The lines of one more turn. */
  turn(): string
  /** Adds conversations to a Codex home, and gives their files. */
  write(home: string, count: number): string[]
  bytes: { all: number; speech: number }
}

export function newCorpus(): Corpus {
  let seed = 22
  const random = () => (seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32
  const pick = (from: string[]) => from[Math.floor(random() * from.length)] ?? ''
  /** A log-normal spread, with a long tail. */
  const around = (mean: number) =>
    Math.ceil(mean * Math.exp(Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()) - 0.5))

  const distinct = new Set(COMMONEST)
  while (distinct.size < VOCABULARY)
    distinct.add(Array.from({ length: 1 + random() * 3 }, () => pick(ONSETS) + pick(ENDINGS)).join(''))
  const words = [...distinct]
  const word = (least = 0) => words[Math.floor((least + 1.5) * (VOCABULARY / (least + 1.5)) ** random() - 1.5)] ?? ''
  const noun = () => word(20)
  const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)
  const path = () => `src/${noun()}/${noun()}-${noun()}.ts`
  const special = [
    () => `\`${path()}\``,
    () => `\`${noun()}${capital(noun())}()\``,
    () => `${noun()}_${noun()}`,
    () => String(Math.floor(10 ** (random() * 4))),
    () => (random() < 0.8 ? '-' : random() < 0.5 ? pick(FOREIGN) : seed.toString(16)),
  ]
  const prose = (length: number) => {
    let text = capital(word())
    for (let at = 1; at < length; at++) {
      const chance = random()
      if (chance < 0.07) text += ` ${special[Math.floor((chance / 0.07) * special.length)]?.()}`
      else text += chance < 0.13 ? `. ${capital(word())}` : chance < 0.17 ? `, ${word()}` : ` ${word()}`
    }
    return `${text}.`
  }
  const pool = Array.from({ length: 20_000 }, () => prose(10).replace(/[^ -~]/g, '')).join('\n')
  const output = (length: number) => pool.slice(random() * (pool.length - length)).slice(0, length)

  const bytes = { all: 0, speech: 0 }
  const said = (text: string) => ((bytes.speech += Buffer.byteLength(text)), text)
  let [timestamp, written, calls] = ['', 0, 0]
  const line = (type: string, payload: object) => `${JSON.stringify({ timestamp, type, payload })}\n`
  const message = (role: string, type: string, text: string) =>
    line('response_item', { type: 'message', role, content: [{ type, text }] })

  function call(): string {
    const call_id = `call_${++calls}`
    const given = JSON.stringify({ cmd: said(`${pick(['rg -n', 'npm test --', 'git diff', 'cat'])} ${path()}`) })
    return (
      line('response_item', { type: 'function_call', name: 'exec_command', arguments: given, call_id }) +
      line('response_item', { type: 'function_call_output', call_id, output: output(around(TURN.outputBytes)) })
    )
  }

  function turn(): string {
    const [prompt, answer] = [said(prose(around(TURN.promptWords))), said(prose(around(TURN.answerWords)))]
    const turn_id = String(calls)
    return [
      line('event_msg', { type: 'task_started', turn_id }),
      message('user', 'input_text', prompt),
      line('event_msg', { type: 'user_message', message: prompt }),
      line('response_item', { type: 'reasoning', summary: [], encrypted_content: output(TURN.reasoningBytes) }),
      ...Array.from({ length: TURN.calls }, call),
      line('event_msg', { type: 'agent_message', message: answer }),
      message('assistant', 'output_text', answer),
      line('event_msg', { type: 'task_complete', turn_id }),
    ].join('')
  }

  function writeOne(home: string): string {
    timestamp = new Date(Date.UTC(2025, 0, 1) + written * INTERVAL_MS).toISOString()
    const id = `00000000-0000-4000-8000-${String(written++).padStart(12, '0')}`
    const name = `rollout-${timestamp.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`
    const file = join(home, 'sessions', ...timestamp.slice(0, 10).split('-'), name)
    const cwd = `/projects/${words[100 + Math.floor(random() * PROJECTS)]}`
    const meta = { id, timestamp, cwd, originator: 'codex_cli_rs', cli_version: '0.146.0', source: 'cli' }
    const text =
      line('session_meta', { ...meta, model_provider: 'stub' }) +
      message('developer', 'input_text', pool.slice(0, INSTRUCTIONS_BYTES)) +
      Array.from({ length: around(4) }, turn).join('')
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text)
    bytes.all += Buffer.byteLength(text)
    return file
  }

  return {
    word: (rank) => words[rank] ?? '',
    turn,
    write: (home, count) => Array.from({ length: count }, () => writeOne(home)),
    bytes,
  }
}
