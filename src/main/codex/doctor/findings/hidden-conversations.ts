// The conversations that are in the index, and that Codex's picker still does not offer: three kinds, from one list.
import { type Finding, HIDDEN_LIMIT, type HiddenConversation } from '../../../../shared/codex/findings.ts'
import { agreeing } from '../../../../shared/codex/words/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { conversations } from '../../../../shared/words/figures.ts'
import { resumeArgumentsOf } from '../../home/codex-arguments.ts'
import { isGone, mapInBatches } from '../../home/host-files.ts'
import type { PickerEntry, PickerGroup } from '../../index/compare-history.ts'
import { goalsIn } from '../../index/goals.ts'
import type { CheckContext } from '../check-context.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding, pathsOf } from './finding.ts'

export async function checkHidden(context: CheckContext, survey: HistorySurvey): Promise<Finding[]> {
  const gone = new Set<string>()
  const folders = new Set([...survey.groups, ...survey.unlisted].map(({ folder }) => folder))
  await mapInBatches([...folders], async (folder) => folder && (await isGone(context.home, folder)) && gone.add(folder))
  const listOf = (entries: PickerEntry[]): HiddenConversation[] =>
    entries
      .toSorted((a, b) => b.updatedAt - a.updatedAt)
      .slice(0, HIDDEN_LIMIT)
      .map((entry) => hiddenConversation(context, entry, gone.has(entry.folder)))
  const hiddenIn = (groups: PickerGroup[]) => ({
    count: groups.reduce((total, { count }) => total + count, 0),
    conversations: listOf(groups.flatMap(({ latest }) => latest)),
  })

  const findings: Finding[] = []
  const moved = survey.groups.filter(({ folder }) => gone.has(folder))
  if (moved.length > 0) findings.push(movedProjects(hiddenIn(moved), [...new Set(moved.map(({ folder }) => folder))]))

  // Old Codex lists only the current provider's. New Codex lists all, and opens those of any that is configured.
  const { provider: current, providers } = context.settings
  const isOffered = (provider: string): boolean =>
    provider === current || provider === '' || (context.generation === 'new' && providers.includes(provider))
  const others = survey.groups.filter(({ provider }) => !isOffered(provider))
  if (current !== null && others.length > 0) {
    const names = [...new Set(others.map(({ provider }) => provider))]
    const [areListed, areAll] = [context.generation === 'new', others.length === survey.groups.length]
    findings.push(otherProviders(hiddenIn(others), { names, current, areListed, areAll }))
  }

  const { listable, halfListed } = await previewCandidates(context, survey)
  const count = new Set([...survey.unlisted.map(({ id }) => id), ...halfListed]).size
  if (count === 0) return findings
  const fixable = listable.length + halfListed.length > 0
  return [...findings, unlisted({ count, conversations: listOf(survey.unlisted) }, pathsOf(survey.unlisted), fixable)]
}

/**
 * The conversations that can be given a preview, by setting and clearing a goal. That would replace a goal of the
 * user's, and old Codex also changes the date. `halfListed` has those on which a repair was cut short between the calls.
 */
export async function previewCandidates(
  { home, generation }: Pick<CheckContext, 'home' | 'generation'>,
  survey: HistorySurvey,
): Promise<{ listable: HistorySurvey['unlisted']; halfListed: string[] }> {
  const goals = generation === 'new' ? await goalsIn(home) : null
  if (goals === null) return { listable: [], halfListed: [] }
  return { listable: survey.unlisted.filter(({ id }) => !goals.all.has(id)), halfListed: goals.placeholders }
}

function hiddenConversation({ settings }: CheckContext, entry: PickerEntry, hasMoved: boolean): HiddenConversation {
  const { id, title, folder, provider } = entry
  return { id, title, folder, provider, resumeArguments: resumeArgumentsOf({ id, provider, hasMoved }, settings) }
}

type Hidden = Pick<Finding, 'count' | 'conversations'>

function unlisted(hidden: Hidden, paths: string[], fixable: boolean): Finding {
  return finding('unlisted', {
    ...hidden,
    severity: fixable ? 'warning' : 'info',
    summary: `Codex's picker leaves out ${conversations(hidden.count)} with no preview.`,
    advice: `${SAFE} Each resumes by its id.${fixable ? ' Tender can have Codex list those without a goal, which changes no file.' : ''}`,
    paths,
    remedy: fixable ? { kind: 'automatic', label: 'Add to the picker' } : { kind: 'none' },
  })
}

function movedProjects(hidden: Hidden, folders: string[]): Finding {
  return finding('moved-project', {
    ...hidden,
    severity: 'info',
    summary: `${conversations(hidden.count)} took place in ${agreeing(folders.length, 'a folder that is', 'folders that are')} gone.`,
    advice:
      `${SAFE} Codex's picker shows them only with "codex resume --all". ` +
      'Resume one in the new folder and it belongs there, dated today.',
    paths: folders,
  })
}

interface Providers {
  names: string[]
  current: string
  /** Whether this Codex lists them, and fails only on opening one. */
  areListed: boolean
  areAll: boolean
}

function otherProviders(hidden: Hidden, { names, current, areListed, areAll }: Providers): Finding {
  const which = `${conversations(hidden.count)} of the model ${agreeing(names.length, 'provider', 'providers')} ${names.join(', ')}`
  return finding('other-provider', {
    ...hidden,
    severity: areAll ? 'warning' : 'info',
    summary: areListed
      ? `Codex cannot resume ${which}, which config.toml no longer has.`
      : `Codex's picker leaves out ${which}, because it now uses ${current}.`,
    advice: `${SAFE} One resumes by its id while config.toml has its provider. Otherwise a fork goes on with ${current}.`,
  })
}
