// Limits that both a schema and a form need. The page loads no schema.

export const FONT_SIZES = { min: 8, max: 32, normal: 13 }

/** In pixels. The sidebar also never takes more than half of the window. */
export const SIDEBAR_WIDTHS = { min: 160, max: 600 }

/** A timer cannot be set further ahead than 24 days. */
export const TIME_LIMIT_MAX_SECONDS = 24 * 86_400
