// Takes Markdown's marks out of a text that is shown as a line. A parser would not do: an agent's message comes with its
// line breaks turned into spaces, and cut short in the middle of a mark.

/** A fenced block, which may have lost its end, or a span of code. What it holds stays as it is. */
const CODE = /(`{3,}|~{3,})(?:[\w+#-]{1,20}(?=\s))?([^]*?)(?:\1|$)|(`{1,2})([^`][^]{0,500}?)\3/g

/** A table's rule, or a rule across the page. */
const RULE = /\|(?: ?:?-{3,200}:? ?\|){1,50}|(?<!\S)(?:-{3,200}|\*{3,200})(?!\S)/g

/** Marks count only at the edges of words, which leaves `a*b*c`, `snake_case` and `src/**` alone. */
const MARKS: [mark: RegExp, kept: string][] = [
  [/^[ \t]{0,8}(?:(?:>|#{1,6}) )+|(?<!\S)#{2,6} |(?<=[.:!?] )[#>] /gm, ''],
  [/(^[ \t]{0,8}|[.:!?] )[*+] /gm, '$1- '],
  [/(?<=(?<!\S)- )\[[ x]\] /g, ''],
  [
    /(?<!\w)!?\[([^[\]]{1,300})\]\((?:<[^<>]{1,1000}>|[^\s()]{0,1000}(?:\([^\s()]{0,200}\)[^\s()]{0,200})?)(?:\)|$)/g,
    '$1',
  ],
  [/(?<![\w*/\\])(\*{2,3}|~~)(?![\s*/])([^\n]{1,500}?)(?<![\s*/])\1(?![\w*])/g, '$2'],
  [/(?<![^\s("'])(\*|_(?!_))(?![\s*/.])([^\n*]{1,500}?)(?<![\s/_])\1(?=[.,;:!?)"']{0,3}(?:\s|$))/g, '$2'],
  // Bold words whose end has been cut off.
  [/(?<!\S)\*\*(?=\p{Lu}[^*]{0,500}$)/gu, ''],
  [/\\([*_#[\]])/g, '$1'],
]

/** Stands for a piece of code while the rest is changed. It is no character, so no text has a use for it. */
const HELD = '\uffff'

export function withoutMarkdown(text: string): string {
  const code: string[] = []
  let prose = text.replaceAll(HELD, '').replace(CODE, (_all, _fence, block?: string, _ticks?: string, span = '') => {
    code.push((block ?? span).trim())
    return HELD
  })
  const isTable = /\| ?:?-{3}/.test(prose)
  prose = prose.replace(RULE, '')
  if (isTable)
    prose = prose
      .trim()
      .replace(/^\||\|$/g, '')
      .replace(/\|[\s|]*/g, ' · ')
  for (const [mark, kept] of MARKS) prose = prose.replace(mark, kept)
  let at = 0
  return prose
    .replace(/ {2,}/g, ' ')
    .replaceAll(HELD, () => code[at++] ?? '')
    .trim()
}
