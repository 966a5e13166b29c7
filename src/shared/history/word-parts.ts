// How a text is cut into the parts at which a search can match, and how those are compared.

/** A letter of a script that puts no spaces between its words, or that joins particles to them. Also an emoji. */
const UNSPACED = String.raw`[[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]&&[\p{L}\p{N}]]\p{ExtPict}]`

/** What belongs to the letter before it: accents, the later jamo of a Hangul syllable, and half-width voicing marks. */
const MARKS = String.raw`[\p{M}\u1160-\u11ff\uff9e\uff9f]*`
const UPPER = String.raw`(?:[\p{Lu}\p{Lt}]${MARKS})`
const LOWER = String.raw`(?:[[\p{Ll}\p{Lm}\p{Lo}]--${UNSPACED}]${MARKS})`
const DIGIT = String.raw`[\p{N}--${UNSPACED}]`

/** Keeps `C++` and `C#` apart from `C`. */
const SIGNS = String.raw`(?:\+\+|#(?![\p{L}\p{N}]))?`

/** `parseHTTPReply_v2` has the parts `parse`, `HTTP`, `Reply`, `v` and `2`. The bounds keep the engine's stack small. */
const PART = new RegExp(
  `${UNSPACED}${MARKS}|(?:${UPPER}?${LOWER}{1,99}|${UPPER}{1,99}(?!${LOWER}|\\p{M})|${DIGIT}{1,99})${SIGNS}`,
  'gv',
)

/** The same for ASCII, where it is several times as fast. */
const ASCII_PART = /(?:[A-Z]?[a-z]{1,99}|[A-Z]{1,99}(?![a-z])|\d{1,99})(?:\+\+|#(?![A-Za-z\d]))?/g
const NOT_ASCII = /[^\0-\x7f]/
const UNSPACED_LETTER = new RegExp(UNSPACED, 'v')

/** The accents of Latin, Greek and Cyrillic, the vowel points of Hebrew and Arabic, and an emoji's choice of style. */
const ACCENTS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]|\ufe0e|\ufe0f/g

/** Letters that Unicode does not take apart, and that people type without their stroke. */
const PLAIN_LETTERS: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ħ: 'h', æ: 'ae', œ: 'oe', ς: 'σ', ß: 'ss' }

/** From an ASCII sign to its full-width form, which FTS5 takes for a letter. */
const FULL_WIDTH = 0xfee0

/** Folding is slow, and a language has few letters and few common words. */
const CACHED_PARTS = 20_000
const foldedParts = new Map<string, string>()

export interface WordPart {
  start: number
  end: number
  /** In lower case and without accents. It holds no ASCII but letters and digits. */
  folded: string
}

/** The parts of a word, which is text without spaces. A word of punctuation alone, such as `=>`, is one part. */
export function partsOf(word: string): WordPart[] {
  const isAscii = !NOT_ASCII.test(word)
  const pattern = isAscii ? ASCII_PART : PART
  const parts: WordPart[] = []
  for (let found = pattern.exec(word); found; found = pattern.exec(word)) {
    const folded = isAscii ? found[0].toLowerCase() : fold(found[0])
    if (folded) parts.push({ start: found.index, end: pattern.lastIndex, folded: signsAsLetters(folded) })
  }
  return parts.length > 0 ? parts : [{ start: 0, end: word.length, folded: signsAsLetters(word) }]
}

export function isUnspaced(character: string): boolean {
  return UNSPACED_LETTER.test(character)
}

function fold(part: string): string {
  const known = foldedParts.get(part)
  if (known !== undefined) return known
  if (foldedParts.size >= CACHED_PARTS) foldedParts.clear()
  // Going through upper case makes one letter of the dotless i and the dotted one.
  const lower = part.normalize('NFKD').toUpperCase().toLowerCase().replace(ACCENTS, '')
  const folded = lower.replace(/[øłđħæœςß]/g, (letter) => PLAIN_LETTERS[letter] ?? letter).normalize('NFC')
  // A longer slice of a string would keep the whole string in memory.
  if (part.length <= 12) foldedParts.set(part, folded)
  return folded
}

function signsAsLetters(text: string): string {
  if (!/[\0-/:-`{-\x7f]/.test(text)) return text
  return text.replace(/[\0-/:-`{-\x7f]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + FULL_WIDTH))
}
