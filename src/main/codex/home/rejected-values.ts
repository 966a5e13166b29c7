// Codex quotes the value that it rejects in its config or its sign-in, and a value in the wrong place is often a secret.

/** Each pattern matches a value and nothing around it. */
const VALUES = [
  // serde's words for a wrong type, an invalid value and a wrong choice. Only the last may hold quotes and line breaks.
  /(?<=\bstring ")(?:[^"\\\n]|\\.)+/g,
  /(?<=\b(?:integer|floating point|boolean|character) `)[^`\n]+/g,
  /(?<=\bunknown variant `)[^]+?(?=`, (?:expected|there are no)|$)/g,
  // The end of one of those, in output whose beginning was cut off.
  /^(?![^\n]*(?:invalid (?:type|value)|unknown (?:variant|field)))[^\n]+(?=["`], expected [^\n]*(?:\n|$))/g,
  // The line of the file that a syntax error shows.
  /(?<=^ *\d+ \| ).+/gm,
  // Codex's own checks.
  /(?<=\bModel provider `).+(?=` not found)/g,
  /(?<=`[\w.]+ = ").+?(?="`)/g,
  /(?<=\bunknown key `).+(?=` in keybinding)|(?<= in keybinding `)[^`\n]+/g,
  /(?<=`--profile ).+(?=\.config\.toml`)/g,
]

/** Codex's words, with `mask` in place of each value. They keep the file, the line, the key and what was expected. */
export function withoutRejectedValues(text: string, mask: (value: string) => string = () => '…'): string {
  return VALUES.reduce((rest, value) => rest.replace(value, mask), text)
}
