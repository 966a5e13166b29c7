import * as z from 'zod'
import type { Retention } from '../hand-over.ts'

const DAYS_IN_UNIT: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30 }

const settingsSchema = z.object({
  general: z.object({ sessionRetention: z.object({ enabled: z.boolean().optional(), maxAge: z.string().optional() }) }),
})

export const GEMINI_RETENTION: Retention = {
  file: 'settings.json',
  daysIn(settings) {
    const { enabled = true, maxAge = '30d' } = settingsSchema.safeParse(settings).data?.general.sessionRetention ?? {}
    // With an age that it cannot read, it deletes nothing.
    const [, count, unit = ''] = /^(\d+)([hdwm])$/.exec(maxAge) ?? []
    return enabled && count ? Number(count) * (DAYS_IN_UNIT[unit] ?? 1) : null
  },
  setting: { keys: ['general', 'sessionRetention', 'enabled'], value: false },
}
