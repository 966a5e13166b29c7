/** How serious a notice is, which decides its icon and colour. */
export type Tone = 'info' | 'good' | 'warning' | 'error'
