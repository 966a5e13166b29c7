import * as z from 'zod'
import { defaultHomeAmong, SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import { CODEX_AGENT, type CodexOptions } from '../../../shared/codex/panes.ts'
import { commandSchema } from '../../../shared/schemas/settings.ts'
import type { Agent, AgentOffer } from '../agent.ts'
import { GuestWatcher, mayHaveGuest } from '../command-line/guest-watcher.ts'
import { PaneStart } from '../options/pane-start.ts'
import { type StartOptions, StartOptionsMaker, startOptionsSchema } from '../options/start-options.ts'
import { codexHandOver } from './codex-hand-over.ts'
import { CODEX_SYNTAX } from './codex-options.ts'
import { CODEX_ICON, CodexProgram } from './codex-program.ts'
import { codexReader } from './codex-reader.ts'
import type { CodexServices } from './codex-services.ts'
import { daemonProcess } from './daemon-processes.ts'
import { PaneDiagnosis } from './pane-diagnosis.ts'
import { listedHomeAt, locateHomeFor } from './pane-home.ts'
import { CODEX_PROMPT_BOX } from './prompt-box.ts'
import { argumentsToResume } from './resume-arguments.ts'
import { typedCodexAgent } from './typed-codex-agent.ts'
import { TypedCodexTracker } from './typed-codex-tracker.ts'

const optionsSchema = startOptionsSchema.extend({
  homeId: z.string().max(100),
  start: z.enum(['new', 'pick', 'login']),
  resumeArguments: commandSchema.optional(),
})

export function codexAgent(services: CodexServices): Agent<CodexOptions & StartOptions, string> {
  const maker = new StartOptionsMaker(CODEX_AGENT, CODEX_SYNTAX, services)
  const profileOffers = (): AgentOffer<CodexOptions & StartOptions>[] =>
    maker.profiles.map((profile) => {
      const offer = maker.offerOf(profile)
      const homeId = profile.variables?.CODEX_HOME
        ? SYSTEM_HOME_ID
        : defaultHomeAmong(services.homes.names, services.settings())
      return { ...offer, options: { ...offer.options, homeId, start: 'new' } }
    })
  return {
    id: CODEX_AGENT,
    icon: CODEX_ICON,
    optionsSchema,
    // A conversation's id, or the part of it that Codex's title shows.
    resumeSchema: z.string().regex(/^[0-9a-f][0-9a-f-]*$/),
    offers: () => [
      ...services.homes.names.flatMap<AgentOffer<CodexOptions>>(({ id: homeId, name }, _, homes) => {
        const label = homes.length > 1 ? `Codex on ${name}` : 'Codex'
        return [
          {
            id: homeId === defaultHomeAmong(homes, services.settings()) ? CODEX_AGENT : undefined,
            label,
            options: { homeId, start: 'new' },
          },
          { label: `${label}: resume a conversation`, options: { homeId, start: 'pick' } },
        ]
      }),
      ...profileOffers(),
    ],
    withArguments: (options, args, hasPrompt) => maker.withArguments(options, args, hasPrompt),
    async onAccount(account, host) {
      const homeId = listedHomeAt(services, host, await host.realPath(account))
      return { ...(homeId ? {} : await maker.onAccount(account, host)), homeId: homeId ?? SYSTEM_HOME_ID, start: 'new' }
    },
    async toResume(options, id, { host, cwd, hasMoved }) {
      const home = await locateHomeFor(services, options, { host, cwd })
      const resumeArguments = await argumentsToResume(services.run, home, id, hasMoved)
      return resumeArguments && { options: { ...options, resumeArguments }, isFork: resumeArguments.includes('fork') }
    },
    program: (options, conversation, link) =>
      new CodexProgram(options, new PaneStart(maker, options, link), conversation, link, services),
    reader: codexReader,
    handOver: codexHandOver(services),
    recognise: (leftover) => daemonProcess(leftover, services),
    watch(spec, link, earlier, start) {
      const own =
        spec.kind === 'agent' && spec.agent === CODEX_AGENT ? optionsSchema.safeParse(spec.options).data : null
      const source = { host: link.host, homeId: own?.homeId ?? SYSTEM_HOME_ID }
      const track = (resumed: string | null): TypedCodexTracker => new TypedCodexTracker(link, services, resumed)
      const guest = { ...typedCodexAgent(services, link.host), promptBox: CODEX_PROMPT_BOX, track }
      return [
        new PaneDiagnosis(source, services, link.changed),
        ...(mayHaveGuest(spec) ? [new GuestWatcher(guest, link, services, earlier, start)] : []),
      ]
    },
  }
}
