import { delimiter } from 'node:path'

const SET_BY_NPM = /^(npm_.*|INIT_CWD|NODE|COLOR)$/

/** The environment as it was before `npm run` added to it, so that none of that reaches the user's panes. */
export function userEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const restored = Object.entries(env).flatMap(([name, value = '']) => {
    if (SET_BY_NPM.test(name) || (name === 'EDITOR' && isNpmDefaultEditor(value))) return []
    return [[name, name.toUpperCase() === 'PATH' ? withoutNpmFolders(value) : value]]
  })
  return Object.fromEntries(restored)
}

/** npm sets these where the user has chosen none, and they are what programs fall back to anyway. */
function isNpmDefaultEditor(editor: string): boolean {
  return editor === 'vi' || editor.endsWith('\\notepad.exe')
}

/** npm puts each enclosing node_modules/.bin in front, and then its own node-gyp-bin. */
function withoutNpmFolders(path: string): string {
  const folders = path.split(delimiter)
  return folders.slice(folders.findLastIndex((folder) => folder.endsWith('node-gyp-bin')) + 1).join(delimiter)
}
