import { resolve } from 'node:path'
import { CallError } from '../main/app/calls.ts'
import { isFolder } from '../main/hosts/answering.ts'
import { HISTORY_WORDS } from '../shared/words/history.ts'
import { EXIT } from './context.ts'
import { inAppWithHistory } from './running-app.ts'
import { printable } from './text.ts'

export async function resume(id: string, { workspace }: { workspace?: string }): Promise<number> {
  const folder = workspace === undefined ? undefined : resolve(workspace)
  if (folder !== undefined && !(await isFolder(folder))) throw new CallError('bad-input', `${folder} is not a folder.`)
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
