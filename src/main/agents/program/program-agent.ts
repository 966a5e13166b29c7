import * as z from 'zod'
import { withoutAssignedValue } from '../../../shared/command-line.ts'
import { expandHome } from '../../../shared/paths.ts'
import { commandSchema, profileFields } from '../../../shared/schemas/settings.ts'
import type { Profile } from '../../../shared/settings.ts'
import { overlay } from '../../hosts/variables.ts'
import { findCommand } from '../../panes/plain-programs.ts'
import type { PaneLink, Program } from '../../panes/program.ts'
import type { Agent, AgentServices } from '../agent.ts'
import { earlyExitText } from '../early-exit.ts'
import { PaneStart } from '../options/pane-start.ts'
import { detailOf, StartOptionsMaker, startOptionsSchema } from '../options/start-options.ts'
import { ANY_PROGRAM } from '../options/start-syntax.ts'
import { storableStart, storedStartSchema } from '../options/stored-start.ts'

/** A program that fails sooner than this never got going. */
const LONGEST_START_MS = 5000

/** A copy of the profile without its secrets, so that a pane outlives it. Version 1 of `workbench.json` has no id in it. */
const optionsSchema = profileFields.partial({ id: true }).extend({
  command: commandSchema,
  omitted: storedStartSchema.shape.omitted.unwrap().optional(),
  given: startOptionsSchema.shape.given,
})

type Options = z.infer<typeof optionsSchema>

/** Any program that a profile names. Its status comes from what it signals, and a prompt is its last argument. */
export function programAgent(services: AgentServices): Agent<Options, true> {
  const maker = new StartOptionsMaker('program', ANY_PROGRAM, services)
  return {
    id: 'program',
    optionsSchema,
    // A pane stores `true` once its program has run, so that the next start adds the resume arguments.
    resumeSchema: z.literal(true),
    offers: () =>
      commandProfiles(services)
        .map(copyOf)
        .map((options) => ({
          id: options.id,
          label: options.name,
          detail: detailOf(options.command),
          isProfile: true,
          options,
        })),
    withArguments: (options, args, hasPrompt) => maker.withArguments(options, args, hasPrompt),
    // A copy whose profile is gone is all that is left of it, and stays whole.
    withoutSecrets(copy) {
      const profile = profileOf(copy, services)
      return profile && !copy.omitted ? copyOf(profile) : copy
    },
    program: (copy, hasRun, link) => profileProgram(copy, hasRun, new PaneStart(maker, copy, link), link, services),
  }
}

function commandProfiles({ settings }: AgentServices): (Profile & Options)[] {
  return settings().profiles.flatMap(({ command, ...profile }) => (command ? { ...profile, command } : []))
}

/** The profile as it is in the settings now, so that a correction reaches an open pane. */
function profileOf(copy: Options, services: AgentServices): Options | undefined {
  return commandProfiles(services).find(({ id, name }) => (copy.id ? id === copy.id : name === copy.name))
}

function copyOf({
  id,
  name,
  command: [program = '', ...args],
  resumeArguments = [],
  variables = {},
}: Options): Options {
  const [start, resuming] = [
    storableStart(args, variables, ANY_PROGRAM),
    storableStart(resumeArguments, {}, ANY_PROGRAM),
  ]
  const command = [withoutAssignedValue(program), ...start.arguments]
  return { id, name, command, resumeArguments: resuming.arguments, omitted: [...start.omitted, ...resuming.omitted] }
}

function profileProgram(
  copy: Options,
  resume: true | null,
  start: PaneStart,
  { host }: PaneLink,
  services: AgentServices,
): Program {
  const profile = (): Options => profileOf(copy, services) ?? copy
  let hadRun = resume
  return {
    get agentId() {
      return profile().id ?? 'program'
    },
    get profileId() {
      return profile().id
    },
    startsWhenRestored: true,
    get hasResumed() {
      return hadRun !== null && (profile().resumeArguments ?? []).length > 0
    },
    get resume() {
      return resume
    },
    title: () => profile().name,
    act(action) {
      start.act(action)
      if (action.type === 'start-anew') resume = null
    },
    async prepare(preparation) {
      const { cwd, prompt } = preparation
      hadRun = resume
      const given = await start.choose(preparation, resume !== null, profile().omitted)
      const { command, resumeArguments = [], variables = {} } = profile()
      const userHome = await host.userHome()
      const expand = (word: string): string => expandHome(word, userHome)
      const words = [...command.map(expand), ...given.arguments, ...(resume ? resumeArguments : []).map(expand)]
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
