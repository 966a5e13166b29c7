import { existingFolder } from './arguments.ts'
import { EXIT } from './context.ts'
import { inAppWithHistory } from './running-app.ts'
import { printable } from './text.ts'

export interface ContinueOptions {
  agent: string
  home?: string
  prompt?: string
}

export async function continueElsewhere(
  id: string,
  { agent, home: typed, prompt = '' }: ContinueOptions,
): Promise<number> {
  const home = await existingFolder(typed)
  const { paneId, note } = await inAppWithHistory((call) =>
    call('hand-over.start-by-id', { id, agentId: agent, home, prompt, cwd: process.cwd() }),
  )
  for (const line of note.split('\n')) console.error(printable(line))
  console.log(paneId)
  return EXIT.success
}
