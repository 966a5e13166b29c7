// Claude Code's lines form a tree: each names its parent, and after a rewind the next prompt names an older one.
import { jsonOf, type Line } from '../../conversations/file-lines.ts'
import { addRange, type Range } from '../../conversations/json-log.ts'

export interface Node {
  uuid?: unknown
  parentUuid?: unknown
  /** Where a compaction, which has no parent, goes on from. */
  logicalParentUuid?: unknown
  isSidechain?: unknown
  isMeta?: unknown
  type?: unknown
  message?: { content?: unknown } | null
}

/** Lines that follow one another in the file and in the tree. A prompt begins one, and so does a branch. */
interface Stretch {
  start: number
  parent: Stretch | null
}

export function parentOf({ parentUuid, logicalParentUuid }: Node): string | null {
  const parent = parentUuid ?? logicalParentUuid
  return typeof parent === 'string' ? parent : null
}

/** A prompt or an answer. A tool's result is stored as the user's too. */
export function isSpeech({ type, isMeta, message }: Node): boolean {
  const content = message?.content
  const isResult = Array.isArray(content) && content.some((block) => block?.type === 'tool_result')
  return type === 'assistant' || (type === 'user' && !isMeta && !isResult)
}

/** All that does not lead to the last thing that was said. A line whose parent is lost follows the one before it. */
export async function findRewound(lines: AsyncIterable<Line[]>): Promise<Range[]> {
  const stretches: Stretch[] = []
  // Numbers, since a large file has millions of ids.
  const stretchOf = new Map<number, Stretch>()
  const keyOf = (uuid: string): number => Number.parseInt(uuid.replaceAll('-', '').slice(0, 13), 16)
  let leaf: Stretch | null = null
  for await (const some of lines) {
    for (const { bytes, start } of some) {
      const node: Node = jsonOf(bytes) ?? {}
      if (typeof node.uuid !== 'string' || node.isSidechain === true) continue
      const [parentId, previous] = [parentOf(node), stretches.at(-1) ?? null]
      const isRoot = parentId === null && node.type !== 'system'
      const parent = isRoot ? null : (stretchOf.get(keyOf(parentId ?? '')) ?? previous)
      const goesOn = parent === previous && !(node.type === 'user' && isSpeech(node))
      const stretch = (goesOn && previous) || { start, parent }
      if (stretch !== previous) stretches.push(stretch)
      if (!Number.isNaN(keyOf(node.uuid))) stretchOf.set(keyOf(node.uuid), stretch)
      if (isSpeech(node)) leaf = stretch
    }
  }
  const current = new Set<Stretch>()
  for (let stretch = leaf; stretch; stretch = stretch.parent) current.add(stretch)
  const rewound: Range[] = []
  for (const [at, stretch] of stretches.entries()) {
    if (!leaf || stretch === leaf) break
    if (!current.has(stretch)) addRange(rewound, [stretch.start, stretches[at + 1]?.start ?? stretch.start])
  }
  return rewound
}
