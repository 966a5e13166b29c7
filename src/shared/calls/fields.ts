import * as z from 'zod'

export const id = z.string().min(1).max(100)
export const name = z.string().trim().max(200)
export const path = z.string().min(1).max(4096)
export const nothing = z.undefined()
