// The conversations that are in the index, and that Codex's picker still does not offer.
import { type Finding, HIDDEN_LIMIT, type HiddenConversation } from '../../../shared/codex/findings.ts'
import { movedProjects, otherProviders, unlisted } from '../../../shared/codex/words/findings-hidden.ts'
import { isGone, mapInBatches } from '../home/host-files.ts'
import type { PickerEntry, PickerGroup } from '../index/compare-history.ts'
import { goalsIn } from '../index/goals.ts'
import type { HistorySurvey } from './history-survey.ts'
import type { Look } from './look.ts'

export async function checkHidden(look: Look, survey: HistorySurvey): Promise<Finding[]> {
  const gone = new Set<string>()
  const folders = new Set([...survey.groups, ...survey.unlisted].map(({ folder }) => folder))
  await mapInBatches([...folders], async (folder) => {
    if (folder && (await isGone(look.home, folder))) gone.add(folder)
  })
  const listOf = (entries: PickerEntry[]): HiddenConversation[] =>
    entries
      .toSorted((a, b) => b.updatedAt - a.updatedAt)
      .slice(0, HIDDEN_LIMIT)
      .map((entry) => hiddenConversation(look, entry, gone.has(entry.folder)))
  const hiddenIn = (groups: PickerGroup[]) => ({
    count: groups.reduce((total, { count }) => total + count, 0),
    conversations: listOf(groups.flatMap(({ latest }) => latest)),
  })

  const findings: Finding[] = []
  const moved = survey.groups.filter(({ folder }) => gone.has(folder))
  if (moved.length > 0) findings.push(movedProjects(hiddenIn(moved), [...new Set(moved.map(({ folder }) => folder))]))

  // Old Codex lists only the current provider's. New Codex lists all, and opens those of any that is configured.
  const { provider: current, providers } = look.settings
  const isOffered = (provider: string): boolean =>
    provider === current || provider === '' || (look.generation === 'new' && providers.includes(provider))
  const others = survey.groups.filter(({ provider }) => !isOffered(provider))
  if (current !== null && others.length > 0) {
    const names = [...new Set(others.map(({ provider }) => provider))]
    const facts = {
      names,
      current,
      areListed: look.generation === 'new',
      areAll: others.length === survey.groups.length,
    }
    findings.push(otherProviders(hiddenIn(others), facts))
  }

  const { listable, halfListed } = await previewWork(look, survey)
  const count = new Set([...survey.unlisted.map(({ id }) => id), ...halfListed]).size
  if (count === 0) return findings
  const paths = survey.unlisted.map(({ path }) => path)
  const fixable = listable.length + halfListed.length > 0
  return [...findings, unlisted({ count, conversations: listOf(survey.unlisted) }, paths, fixable)]
}

/**
 * Setting and clearing a goal gives a conversation a preview. That would replace a goal of the user's, and old Codex
 * also changes the conversation's date. `halfListed` has those on which a repair was cut short between the two calls.
 */
export async function previewWork(
  { home, generation }: Pick<Look, 'home' | 'generation'>,
  survey: HistorySurvey,
): Promise<{ listable: HistorySurvey['unlisted']; halfListed: string[] }> {
  const goals = generation === 'new' ? await goalsIn(home) : null
  if (goals === null) return { listable: [], halfListed: [] }
  return { listable: survey.unlisted.filter(({ id }) => !goals.all.has(id)), halfListed: goals.placeholders }
}

function hiddenConversation({ settings }: Look, entry: PickerEntry, folderIsGone: boolean): HiddenConversation {
  const { id, title, folder, provider } = entry
  // Codex goes on with a conversation only through its own provider. A fork takes the one that it is given.
  const canResume = settings.provider === null || provider === '' || settings.providers.includes(provider)
  const opening = canResume ? ['resume'] : ['-c', `model_provider=${JSON.stringify(settings.provider)}`, 'fork']
  return { id, title, folder, provider, resumeArguments: [...opening, id, ...(folderIsGone ? ['--cd', '.'] : [])] }
}
