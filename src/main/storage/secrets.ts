// Tells what may hold a secret. A false alarm costs the user one question, and a miss puts a key on the disk, so every
// doubt counts as a secret.

/** The last word of a name such as `OPENAI_API_KEY`, `--api-key` or `bearerToken`. `MAX_TOKENS` and `env_key` are none. */
const SECRET_NAME =
  /(?<!env_)key$|(token|secret|pass(word|wd|phrase)?|pwd|credentials?|auth|authorization|cookie|headers?|(?<![a-z])pat)$|secret|access_key/i

/** Tables in settings whose entries have names of the user's own choice, or none. */
const OPEN_TABLE = /(^|\.)(env|environment|set|args|\w*headers|query_params|extra_body)(\.|$)/i

/** A name and the start of its value, in JSON, TOML, a shell or a header. */
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)\\?["']?\s*[:=]\s*(?!\s|(true|false)\b|\[\]|\{\})/g

/** A key in its maker's usual form. */
export const KNOWN_KEY =
  /(?<![a-z\d])(sk|pk|rk|gh[opsur]|github_pat|glpat|xox[a-z]|hf|gsk|xai|npm)[-_][\w-]{6}|\b(AKIA|ASIA|AIza|eyJ|ya29\.)[\w-]{8}/

const SECRET_TEXT = [
  // An address with a user, a query or a fragment.
  /:\/\/[^\s"'/]*@|:\/\/[^\s"'?#]{0,2000}[?#]/,
  /\b(Bearer|Basic) [\w+/=.-]{8}|\bkey is\b|PRIVATE KEY/i,
  // A sentence that speaks of one.
  /(?<![^\s"'(])(pass(word|wd|phrase|code)s?|pwd|pin|secret|token|credentials?|(api|access|secret) key|(log|sign) ?in)([.,:;)"']*(\s|$))/i,
  // A secret passed on to another program.
  /(?<![\w-])--[\w-]{0,40}(key|token|secret|password)[\s"']/i,
  /\s(-u|--user)[ =]?[^\s:]{1,100}:\S|\bsshpass\b|\b(mysql|mariadb)\b[^\n]{0,200} -p\S/,
  KNOWN_KEY,
]

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i
const LONG_WORD = /[a-z\d+]{20,}/gi
const PATH = /^([~.]{0,2}[\\/]|[a-z]:[\\/])[^\n=]*$/i

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name)
}

export function mayHoldSecret(text: string): boolean {
  if (SECRET_TEXT.some((pattern) => pattern.test(text))) return true
  const names = [...text.matchAll(ASSIGNMENT)].map(([, name = '']) => name)
  if (names.some((name) => isSecretName(name) || OPEN_TABLE.test(name))) return true
  // A folder is often named by a hash.
  if (PATH.test(text)) return false
  return UUID.test(text) || (text.match(LONG_WORD) ?? []).some((word) => /\d/.test(word) && /[a-z]/i.test(word))
}
