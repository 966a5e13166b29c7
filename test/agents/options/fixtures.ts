import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { until } from '../../support/until.ts'

function textOf(path: string): string {
  try {
    const bytes = readFileSync(path)
    return String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes)
  } catch (error) {
    // The running app renames its drafts, and deletes the records of children that have ended.
    if (error.code === 'ENOENT') return ''
    throw error
  }
}

/** The files in the app's data folder that hold the text. */
export function filesHolding(app, text: string): string[] {
  return readdirSync(app.run.dataFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && textOf(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name)
}

export const offerIn = (pane) => until(() => pane.view.banners.find(({ kind }) => kind === 'resume-offer'))

export const acceptOffer = (app, pane) => app.call('pane.act', { paneId: pane.id, action: { type: 'accept-offer' } })

export const saveProfiles = (app, profiles) => app.call('app.save-settings', { ...app.preferences.settings, profiles })
