// A user's config.toml as another account's home may have it: with no index of the first, and no credentials.
import { stringify, type TomlTable, type TomlValue } from 'smol-toml'
import { isObject } from '../../storage/format.ts'
import { isSecretName, KNOWN_KEY } from '../../storage/secrets.ts'

/** These tie a config to one home or one account. */
const OF_ONE_HOME = /^(sqlite_home|log_dir|forced_chatgpt_workspace_id)$/

/** These hold commands, addresses, variables or headers of the user's own, in which no rule can tell a secret. */
const FREE_FORM = /^(mcp_servers|notify|hooks|otel|auth|env|set|headers|http_headers|query_params)$/

/** Only text is left out for its name, so here such a word may stand anywhere in it. */
const SECRET_KEY = /token|secret|passw|api.?key|authorization|credential/i

/** These name a variable or a store, and hold no secret themselves. */
const REFERENCE_KEY = /(env_var|env_key|_store)$/

/** An option or a parameter that passes a secret, or a password in a URL. */
const SECRET_TEXT =
  /(token|secret|password|api.?key|[?&]key)s?[=:]|^--?[\w-]*(token|secret|passw|key|auth)|bearer \S|:\/\/[^/\s]+@/i

/** The copy's text, and the keys that it leaves out. It has no comments, as one may hold an old secret. */
export function copyOfConfig(settings: TomlTable): { text: string; leftOut: string[] } {
  const leftOut: string[] = []
  const cleaned = (table: TomlTable, above: string): TomlTable =>
    Object.fromEntries(
      Object.entries(table).flatMap(([key, value]): [string, TomlValue][] => {
        if (!mayBeCopied(key, value)) return (leftOut.push(above + key), [])
        return [[key, isTable(value) ? cleaned(value, `${above}${key}.`) : value]]
      }),
    )
  return { text: `${stringify(cleaned(settings, ''))}\n`, leftOut }
}

function mayBeCopied(key: string, value: TomlValue): boolean {
  if (OF_ONE_HOME.test(key) || (FREE_FORM.test(key) && typeof value === 'object')) return false
  return isTable(value) || !holdsSecret(key, value)
}

/** A list is kept or left out whole, since its items depend on each other. */
function holdsSecret(key: string, value: TomlValue): boolean {
  if (Array.isArray(value)) return value.some((item) => holdsSecret(key, item))
  if (isTable(value)) return Object.entries(value).some((entry) => !mayBeCopied(...entry) || holdsSecret(...entry))
  if (typeof value !== 'string') return false
  const hasSecretName = (isSecretName(key) || SECRET_KEY.test(key)) && !REFERENCE_KEY.test(key)
  return hasSecretName || SECRET_TEXT.test(value) || KNOWN_KEY.test(value)
}

function isTable(value: TomlValue): value is TomlTable {
  return isObject(value) && !(value instanceof Date)
}
