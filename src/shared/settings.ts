import type * as z from 'zod'
import type { profileSchema, settingsSchema } from './schemas/settings.ts'

export type Profile = z.infer<typeof profileSchema>
export type Settings = z.infer<typeof settingsSchema>
