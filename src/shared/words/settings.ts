import { listed } from './stored-files.ts'

export const KEY_WORDS = {
  noCommand: (name: string): string =>
    `There is no command "${name}" to give a key to. Help › Keyboard Shortcuts lists them.`,
  misspelt: (typed: string, command: string, word: string | null): string =>
    `"${typed}", for ${command}, is not a key${word ? `: "${word}" is unknown` : ''}. Write any of Ctrl, Alt, Shift and Cmd, and then one key, as in Ctrl+Shift+K.`,
  types: (key: string, command: string): string =>
    `${key}, for ${command}, is needed to type or to move about. Add Ctrl, Alt or Cmd to it.`,
  taken: (key: string, command: string, owner: string, ownerId: string): string =>
    `${key}, for ${command}, is taken by ${owner} (${ownerId}). Give that command another key, or none.`,
  takenBySystem: (key: string, command: string, owner: string): string =>
    `${key}, for ${command}, is taken by ${owner}, which macOS provides.`,
}

export const COLOUR_WORDS = {
  noTheme: (name: string): string => `There is no theme "${name}" to give colours to. There are: dark, light.`,
  noColour: (name: string, theme: string, names: string[]): string =>
    `The ${theme} theme has no colour "${name}". There are: ${names.join(', ')}.`,
  misspelt: (typed: string, name: string, theme: string): string =>
    `"${typed}", for ${name} in the ${theme} theme, is not a colour. Write it as #rrggbb, such as #1e1e2e.`,
}

export function noDefaultAgentText(name: string, names: string[]): string {
  return `There is no agent "${name}" to be your default. There are: ${names.join(', ')}.`
}

export function unusedSettingsText(problems: string[]): string {
  return listed('Tender could not use some of your settings. It uses the rest.', problems)
}
