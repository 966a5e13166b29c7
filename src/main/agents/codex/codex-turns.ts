// A conversation's turns as the items that Codex sends to its model, for another home to take.
import * as z from 'zod'
import type { LineFormat } from '../../conversations/json-log.ts'
import type { Turns } from '../../conversations/reader.ts'
import { withoutMiddle } from '../../conversations/transcript.ts'
import { CODEX_LINES, type CodexLineState, texts } from './codex-lines.ts'

/** About 170,000 tokens, of a context of 258,000. */
const BUDGET_BYTES = 600_000

/** About as much of a command's output as Codex itself shows its model. */
const OUTPUT_BYTES = 12_000
const MESSAGE_BYTES = BUDGET_BYTES / 4

const call = { call_id: z.string(), name: z.string(), namespace: z.string().nullish() }

/** Ids and reasoning belong to the account that they came from, and another refuses them. So only these fields go. */
const itemSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message'),
    role: z.literal('assistant'),
    phase: z.string().nullish(),
    content: texts,
  }),
  z.object({ type: z.literal('function_call'), ...call, arguments: z.string() }),
  z.object({ type: z.literal('custom_tool_call'), ...call, input: z.string() }),
  z.object({
    type: z.enum(['function_call_output', 'custom_tool_call_output']),
    call_id: z.string(),
    output: z.string().or(texts),
  }),
])

/** A message, or a call with its output. */
interface Step {
  order: number
  items: object[]
  bytes: number
}

/** A format that gives no entries, and keeps the turns of the current branch instead. */
export function turnCollector(): { format: LineFormat<CodexLineState>; turns(): Turns } {
  let steps = new Steps()
  const format: LineFormat<CodexLineState> = {
    ...CODEX_LINES,
    skips: undefined,
    initialState: () => ((steps = new Steps()), CODEX_LINES.initialState()),
    read(line: { type?: unknown; payload?: unknown }, draft, state) {
      CODEX_LINES.read(line, draft, state)
      for (const entry of draft.takeEntries())
        if (entry.kind === 'user' && !entry.isReply) steps.say({ role: 'user' }, entry.text)
      const item = line.type === 'response_item' ? itemSchema.safeParse(line.payload).data : undefined
      if (item) steps.add(item)
    },
  }
  return { format, turns: () => steps.turns }
}

/** Past the budget it drops the oldest calls, and then the oldest messages but the first. */
class Steps {
  readonly #messages: Step[] = []
  readonly #calls: Step[] = []
  #bytes = 0
  #count = 0
  #isShortened = false

  get turns(): Turns {
    // A model refuses a call that has no output, as after a kill.
    const all = [...this.#messages, ...this.#calls.filter(({ items }) => items.length > 1)].sort(
      (a, b) => a.order - b.order,
    )
    return { items: all.flatMap(({ items }) => items), isShortened: this.#isShortened }
  }

  add(item: z.infer<typeof itemSchema>): void {
    if (item.type === 'message') this.say(item, item.content.join('\n'))
    else if ('output' in item) {
      const step = this.#calls.findLast(
        ({ items: [first] }) => first && 'call_id' in first && first.call_id === item.call_id,
      )
      if (step?.items.length === 1)
        this.#put(step, { ...item, output: withoutMiddle([item.output].flat().join('\n'), OUTPUT_BYTES) })
    } else this.#put(this.#begin(this.#calls), item)
  }

  say(speaker: { role: string; phase?: string | null }, said: string): void {
    const text = withoutMiddle(said, MESSAGE_BYTES)
    this.#isShortened ||= text !== said
    const content = [{ type: speaker.role === 'user' ? 'input_text' : 'output_text', text }]
    if (text) this.#put(this.#begin(this.#messages), { type: 'message', ...speaker, content })
  }

  #begin(steps: Step[]): Step {
    const step = { order: this.#count++, items: [], bytes: 0 }
    steps.push(step)
    return step
  }

  #put(step: Step, item: object): void {
    const bytes = Buffer.byteLength(JSON.stringify(item))
    step.items.push(item)
    step.bytes += bytes
    this.#bytes += bytes
    while (this.#bytes > BUDGET_BYTES) {
      this.#bytes -= (this.#calls.shift() ?? this.#messages.splice(1, 1)[0])?.bytes ?? this.#bytes
      this.#isShortened = true
    }
  }
}
