import * as z from 'zod'
import { resumeArgumentsOf } from '../../codex/home/codex-arguments.ts'
import { readAccountSettings } from '../../codex/home/config-layers.ts'
import type { Home } from '../../codex/home/home.ts'
import { findConversation } from '../../codex/stand-by/resume.ts'
import { firstLineOf } from '../../conversations/file-lines.ts'
import type { Run } from '../../process/run.ts'

const metaSchema = z.object({ payload: z.object({ model_provider: z.string() }) })

/** The arguments that go on with a conversation, found without the index. Null for an archived one, which Codex refuses. */
export async function argumentsToResume(run: Run, home: Home, id: string, hasMoved: boolean): Promise<string[] | null> {
  const { host, env, path } = home
  const last = (await findConversation(run, home, id))?.files.at(-1)
  const file = last && host.path.resolve(path, last)
  if (file && host.path.relative(path, file).startsWith('archived')) return null
  const meta = file && (await firstLineOf(host.outsidePath(file)))
  const provider = metaSchema.safeParse(meta).data?.payload.model_provider ?? ''
  return resumeArgumentsOf({ id, provider, hasMoved }, await readAccountSettings(host, env, path))
}
