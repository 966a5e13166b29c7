import { HISTORY_WORDS } from '../shared/words/history.ts'
import { existingFolder } from './arguments.ts'
import { EXIT } from './context.ts'
import { inAppWithHistory } from './running-app.ts'
import { printable } from './text.ts'

export async function resume(id: string, { workspace }: { workspace?: string }): Promise<number> {
  const folder = await existingFolder(workspace)
  const outcome = await inAppWithHistory((call) => call('history.resume-by-id', { id, folder }))
  if ('paneId' in outcome) {
    if (outcome.note) console.error(printable(outcome.note))
    console.log(outcome.paneId)
    return EXIT.success
  }
  console.error(printable(`${HISTORY_WORDS.lostFolder(outcome.lostFolder)} Choose another with --workspace.`))
  for (const { kind, folder: path, removed } of outcome.places) {
    const what = removed ? 'first bring it back with "tender worktree restore"' : HISTORY_WORDS.places[kind]
    console.error(printable(`  ${path}  (${what})`))
  }
  return EXIT.failed
}
