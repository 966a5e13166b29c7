import * as z from 'zod'

export const id = z.string().min(1).max(100)
export const name = z.string().trim().max(200)
export const path = z.string().min(1).max(4096)
/** The ids of the work at stake that the user was shown, and has agreed to end. */
export const agreed = z.array(z.string())
export const nothing = z.undefined()

/** The app's own page, or a `tender` command. */
export type Caller = 'window' | 'socket'

export interface CallShape<In extends z.ZodType = z.ZodType, Out extends z.ZodType = z.ZodType> {
  input: In
  output: Out
  callers: Caller[]
}

function callFor(...callers: Caller[]) {
  return <In extends z.ZodType, Out extends z.ZodType = z.ZodVoid>(input: In, output?: Out): CallShape<In, Out> => ({
    input,
    output: output ?? (z.void() as z.ZodType as Out),
    callers,
  })
}

/** Only the window may make these, so that no program can answer a question that the window asks. */
export const windowCall = callFor('window')
export const socketCall = callFor('socket')
export const anyCall = callFor('window', 'socket')
