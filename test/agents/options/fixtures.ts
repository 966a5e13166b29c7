import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../../support/until.ts'

/** The files in the app's data folder that hold the text. */
export function filesHolding(app, text: string): string[] {
  return readdirSync(app.run.dataFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name), 'utf8').includes(text))
    .map(({ name }) => name)
}

export const offerIn = (pane) => until(() => pane.view.banners.find(({ kind }) => kind === 'resume-offer'))

export const acceptOffer = (app, pane) => app.call('pane.act', { paneId: pane.id, action: { type: 'accept-offer' } })

export const saveProfiles = (app, profiles) => app.call('app.save-settings', { ...app.preferences.settings, profiles })
