import { win32 } from 'node:path'

/** A file to show, and where in it. Lines and columns count from 1. */
export interface FileLocation {
  path: string
  line?: number
  column?: number
}

type Arguments = (folder: string, path: string, line: number, column: number) => string[]

/** How each family of editors, by the name of its program, is told of a line. */
const GO_TO_LINE: [RegExp, Arguments][] = [
  [/^(code|codium|vscodium|cursor|windsurf)\b/, (folder, ...place) => [folder, '--goto', place.join(':')]],
  [/^(zed|zeditor|subl|sublime_text)$/, (folder, ...place) => [folder, place.join(':')]],
  [
    /^(idea|webstorm|pycharm|goland|clion|phpstorm|rider|rubymine|rustrover|studio)(64)?$/,
    (folder, path, line, column) => [folder, '--line', `${line}`, '--column', `${column}`, path],
  ],
  [/^(emacs|emacsclient|gedit)$/, (_folder, path, line, column) => [`+${line}:${column}`, path]],
  [/^[gmn]?vim$/, (_folder, path, line) => [`+${line}`, path]],
]

/** These hand a file to whatever the system has for its type, which for a script or a program is to run it. */
const OPENERS = /^(xdg-open|gio|gnome-open|kde-open\d*|exo-open|wslview|open|explorer|start|cmd)$/

/** The command that opens a folder, or a file in it. `editor` is a program and its first arguments. */
export function editorCommand([program = '', ...args]: string[], folder: string, file?: FileLocation): string[] {
  const name = win32.parse(program).name.toLowerCase()
  const namesAnApp = name === 'open' && args.some((arg) => /^-[abet]$/.test(arg))
  if (file && OPENERS.test(name) && !namesAnApp)
    throw new Error(`${name} could run the file, so it was not opened. Name an editor under Editor in Settings.`)
  const { path = folder, line = 1, column = 1 } = file ?? {}
  if (args.some((arg) => arg.includes('{file}'))) {
    const values: Record<string, string | number> = { folder, file: path, line, column }
    return [
      program,
      ...args.map((arg) => arg.replace(/\{(folder|file|line|column)\}/g, (_, key: string) => `${values[key]}`)),
    ]
  }
  const goToLine = file?.line ? GO_TO_LINE.find(([names]) => names.test(name))?.[1] : undefined
  return [program, ...args, ...(goToLine?.(folder, path, line, column) ?? (file ? [folder, path] : [folder]))]
}
