// Warns before an agent deletes old conversations, and changes the one setting that stops it when the user asks.
import { join } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../shared/errors.ts'
import { type Expiring, RETENTION_WORDS as WORDS } from '../../shared/words/retention.ts'
import type { Agents } from '../agents/agents.ts'
import { type AgentAccount, keyOf } from '../conversations/accounts.ts'
import type { ConversationThread } from '../conversations/conversation-thread.ts'
import { requireAnswer } from '../hosts/answering.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { readJsonFile, setInJsonFile } from '../storage/json-edit.ts'
import { UserStateFile } from '../storage/user-state-file.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import type { Messages } from './messages.ts'

const DAY_MS = 24 * 60 * 60 * 1000

/** A week's notice, or a quarter of a shorter period. */
const noticeDays = (days: number): number => Math.min(7, days / 4)

/** The settings files for which the user has answered the warning. */
const ANSWERED = { schema: z.object({ answered: z.array(z.string()).default([]) }) }

interface Parts {
  run: Run
  agents: Agents
  conversations: ConversationThread
  messages: Messages
}

/** Looks at the installed agents' accounts now and each day, and at any other account once a pane is on it. */
export async function warnOfRetention(services: Parts & { workbench: Workbench }, shutdown: Shutdown): Promise<void> {
  const { agents, workbench, run } = services
  const warnings = await RetentionWarnings.open(services)
  const place = { host: run.hosts.local, cwd: await run.hosts.local.userHome() }
  async function checkOffers(): Promise<void> {
    for (const { spec } of agents.offers) {
      if (shutdown.begun || !agents.retentionOf(spec.agent)) continue
      const { adapter, options } = agents.check(spec)
      const path = await adapter.handOver?.accountOf(options, place).catch(() => null)
      if (path) await warnings.check([{ agent: spec.agent, account: { hostId: place.host.id, path } }])
    }
  }
  if (shutdown.begun) return
  const daily = setInterval(() => void checkOffers(), DAY_MS).unref()
  shutdown.add('stop-starting', 'stop looking for old conversations', () => clearInterval(daily))
  workbench.on('change', () => void warnings.check(workbench.panes.flatMap(({ view }) => view.conversation ?? [])))
  await checkOffers()
}

class RetentionWarnings {
  readonly #services: Parts
  readonly #file: UserStateFile<z.infer<typeof ANSWERED.schema>>
  readonly #answered: Set<string>
  /** When each account was last looked at. */
  readonly #checkedAt = new Map<string, number>()

  static async open(services: Parts): Promise<RetentionWarnings> {
    const { run, messages } = services
    const options = { saves: run.saves, warn: messages.warn }
    return new RetentionWarnings(
      services,
      await UserStateFile.open(join(run.dataFolder, 'retention.json'), ANSWERED, options),
    )
  }

  private constructor(services: Parts, file: UserStateFile<z.infer<typeof ANSWERED.schema>>) {
    this.#services = services
    this.#file = file
    this.#answered = new Set(file.initial?.answered)
  }

  /** Looks at each account at most twice a day, and never again after a warning. Never rejects. */
  async check(accounts: AgentAccount[]): Promise<void> {
    const { run } = this.#services
    for (const one of accounts) {
      const key = keyOf(one)
      if (Date.now() - (this.#checkedAt.get(key) ?? 0) < DAY_MS / 2) continue
      this.#checkedAt.set(key, Date.now())
      try {
        const expiring = await this.#expiringIn(one)
        if (!expiring) continue
        this.#checkedAt.set(key, Infinity)
        this.#warn(expiring)
      } catch (error) {
        if (!run.children.closed) run.log(`Could not look for old conversations in ${one.account.path}`, error)
      }
    }
  }

  async #expiringIn({ agent, account }: AgentAccount): Promise<Expiring | null> {
    const { run, agents, conversations } = this.#services
    const retention = agents.retentionOf(agent)
    if (!retention) return null
    const host = run.hosts.get(account.hostId)
    const file = host.outsidePath(host.path.join(account.path, retention.file))
    if (this.#answered.has(file)) return null
    await requireAnswer(host.outsidePath(account.path))
    // Settings with a mistake in them are still worth the warning. The click then names the mistake.
    const days = retention.daysIn(await readJsonFile(file).catch(() => ({})))
    if (!days) return null
    const { count, label } = await conversations.call(
      account,
      'countOlder',
      agent,
      account,
      Date.now() - (days - noticeDays(days)) * DAY_MS,
    )
    return count > 0 ? { label, days, count, file, ...retention.setting } : null
  }

  #warn(expiring: Expiring): void {
    const { messages } = this.#services
    const { label, file, keys, value } = expiring
    const accept = async (): Promise<void> => {
      try {
        await requireAnswer(file)
        await setInJsonFile(file, keys, value)
      } catch (error) {
        throw new Error(WORDS.notChanged(file, messageOf(error)))
      }
      messages.add({ tone: 'info', text: WORDS.kept(label), path: null })
    }
    const onGone = (): void => void this.#file.save({ answered: [...this.#answered.add(file)] })
    messages.add(
      { tone: 'warning', text: WORDS.warning(expiring), path: null, offer: WORDS.button },
      { accept, onGone },
    )
  }
}
