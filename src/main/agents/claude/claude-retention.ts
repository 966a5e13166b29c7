import * as z from 'zod'
import type { Retention } from '../hand-over.ts'

const DEFAULT_DAYS = 30

const settingsSchema = z.object({ cleanupPeriodDays: z.number() })

export const CLAUDE_RETENTION: Retention = {
  file: 'settings.json',
  daysIn: (settings) => settingsSchema.safeParse(settings).data?.cleanupPeriodDays ?? DEFAULT_DAYS,
  // It has no value for "never", so this is a hundred years.
  setting: { keys: ['cleanupPeriodDays'], value: 36_500 },
}
