import * as z from 'zod'
import { joinCommandLine } from '../../../shared/command-line.ts'
import { profileSchema } from '../../../shared/schemas/settings.ts'
import type { Host } from '../../hosts/host.ts'
import { overlay } from '../../hosts/variables.ts'
import { findCommand } from '../../panes/plain-programs.ts'
import type { PaneLink, Program } from '../../panes/program.ts'
import type { Agent, AgentServices } from '../agent.ts'
import { earlyExitText } from '../early-exit.ts'

const DETAIL_CHARACTERS = 40

/** A program that fails sooner than this never got going. */
const LONGEST_START_MS = 5000

/** A copy of the profile, so that a pane outlives it. Version 1 of `workbench.json` has no id in it. */
const optionsSchema = profileSchema.partial({ id: true })

type Options = z.infer<typeof optionsSchema>

/** Any program that a profile names. Its status comes from what it signals, and a prompt is its last argument. */
export function programAgent(services: AgentServices): Agent<Options, true> {
  return {
    id: 'program',
    optionsSchema,
    // A pane stores `true` once its program has run, so that the next start adds the resume arguments.
    resumeSchema: z.literal(true),
    offers: () =>
      services.settings().profiles.map((profile) => ({
        id: profile.id,
        label: profile.name,
        detail: joinCommandLine(profile.command).slice(0, DETAIL_CHARACTERS),
        options: profile,
      })),
    program: (copy, hasRun, link) => profileProgram(copy, hasRun, link, services),
  }
}

function profileProgram(copy: Options, resume: true | null, { host }: PaneLink, services: AgentServices): Program {
  /** The profile as it is in the settings now, so that a correction reaches an open pane. */
  const profile = (): Options =>
    services.settings().profiles.find(({ id, name }) => (copy.id ? id === copy.id : name === copy.name)) ?? copy
  let hadRun = resume
  return {
    get agentId() {
      return profile().id ?? 'program'
    },
    startsWhenRestored: true,
    get resume() {
      return resume
    },
    title: () => profile().name,
    act({ type }) {
      if (type === 'start-anew') resume = null
    },
    async prepare({ cwd, prompt }) {
      hadRun = resume
      const { command, resumeArguments = [], variables = {} } = profile()
      const expand = await homeExpander(host)
      const words = [...command, ...(resume ? resumeArguments : [])].map(expand)
      // Not every program knows `--`. After a space, none takes the prompt for an option.
      if (prompt !== null && !resume) words.push(prompt.replace(/^-/, ' -'))
      const own = Object.entries(variables).map(([name, value]) => [name, expand(value)] as const)
      const env = overlay(host, await services.loginEnvironment(host), Object.fromEntries(own))
      const found = await findCommand(host, words, cwd, env)
      resume = true
      return { command: found }
    },
    async finish(outcome) {
      if (outcome.kind === 'not-started') resume = hadRun
      if (outcome.kind !== 'exited' || outcome.exit.code === 0 || outcome.ageMs > LONGEST_START_MS) return null
      resume = hadRun
      const { name, resumeArguments = [] } = profile()
      const cause = earlyExitText(name, outcome)
      const wasResuming = hadRun && resumeArguments.length > 0
      return wasResuming ? { kind: 'not-resumed', conversation: null, cause } : { kind: 'not-started', cause }
    },
  }
}

/** Gives a function that turns a leading `~/` into the user's home folder, as a shell would. */
async function homeExpander(host: Host): Promise<(word: string) => string> {
  const home = await host.userHome()
  return (word) => (/^~($|[\\/])/.test(word) ? home + word.slice(1) : word)
}
