import type * as z from 'zod'
import { joinCommandLine } from '../../../shared/command-line.ts'
import { profileSchema } from '../../../shared/schemas/settings.ts'
import type { Profile } from '../../../shared/settings.ts'
import { findCommand } from '../../panes/plain-programs.ts'
import type { Agent, AgentOffer, AgentServices } from '../agent.ts'

/** Offered when their command is on the PATH. */
const KNOWN_AGENTS: Profile[] = [
  { id: 'claude', name: 'Claude Code', command: ['claude'] },
  { id: 'gemini', name: 'Gemini CLI', command: ['gemini'] },
]

const DETAIL_CHARACTERS = 40

/** A copy of the profile, so that a pane outlives it. The first version did not store its id. */
const optionsSchema = profileSchema.partial({ id: true })

type Options = z.infer<typeof optionsSchema>

/** Any program that a profile names. Its status comes from what it signals, and a prompt is its last argument. */
export function programAgent({ loginEnvironment, settings }: AgentServices): Agent<Options> {
  const offerOf = (profile: Profile): AgentOffer<Options> => ({
    id: profile.id,
    label: profile.name,
    detail: joinCommandLine(profile.command).slice(0, DETAIL_CHARACTERS),
    options: profile,
  })
  return {
    id: 'program',
    optionsSchema,
    offers() {
      const { profiles } = settings()
      const known = KNOWN_AGENTS.filter(({ id }) => !profiles.some((profile) => profile.id === id))
      return [...known.map((profile) => ({ ...offerOf(profile), needs: profile.command[0] })), ...profiles.map(offerOf)]
    },
    program: ({ id = 'program', name, command }, _resume, { host }) => ({
      agentId: id,
      startsWhenRestored: true,
      title: () => name,
      async prepare({ cwd, prompt }) {
        // Not every program knows `--`. After a space, none takes the prompt for an option.
        const words = prompt === null ? command : [...command, prompt.replace(/^-/, ' -')]
        return { command: await findCommand(host, words, cwd, await loginEnvironment(host)) }
      },
    }),
  }
}
