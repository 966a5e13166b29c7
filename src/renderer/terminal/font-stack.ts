const MONOSPACE = "ui-monospace, 'SF Mono', Menlo, 'Cascadia Mono', Consolas, 'DejaVu Sans Mono', monospace"

/** CSS knows these only without quotes. */
const GENERIC = /^(ui-)?(monospace|serif|sans-serif)$/i

/** The user's fonts and then ours, as CSS. Each is quoted, since one name such as 0xProto would void the whole list. */
export function fontStack(typed: string): string {
  const names = typed.split(',').flatMap((name) => name.trim().replace(/^(['"])(.*)\1$/, '$2') || [])
  return [...names.map((name) => (GENERIC.test(name) ? name : JSON.stringify(name))), MONOSPACE].join(', ')
}
