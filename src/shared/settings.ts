import type * as z from 'zod'
import type { profileSchema, settingsSchema } from './schemas/settings.ts'

export const FONT_SIZES = { min: 8, max: 32, normal: 13 }

export type Profile = z.infer<typeof profileSchema>
export type Settings = z.infer<typeof settingsSchema>
