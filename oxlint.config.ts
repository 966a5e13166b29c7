import { defineConfig, type OxlintOverride } from 'oxlint'

/** A folder may import from the rows below its own, and from no other. */
const LAYERS = [
  ['main/desktop', 'cli'],
  ['main/app'],
  ['main/workspaces'],
  ['main/agents', 'main/history'],
  ['main/codex', 'main/conversations', 'main/panes', 'main/tasks'],
  ['main/sqlite'],
  ['main/process'],
  ['main/storage'],
  ['main/hosts'],
]
const WINDOW = ['preload', 'renderer']

interface Ban {
  regex: string
  message: string
  allowTypeImports?: boolean
}

const electron: Ban = { regex: '^electron(/|$)', message: 'Only src/main/desktop and src/preload import electron.' }
const sqlite: Ban = { regex: '^better-sqlite3', message: 'Open databases through sqlite/read-only-database.ts.' }
const node: Ban = { regex: '^node(:|-pty$)', message: 'This code also runs in the window, which has no Node.' }
const development: Ban = { regex: '^(\\.\\./)+(test|e2e|scripts|bench|chaos)/', message: 'This is not shipped.' }
const adapter: Ban = {
  regex: '/agents/[^/]+/|^\\./[^/]+/.*-agent',
  message: 'Only app/adapters.ts imports an adapter.',
}
const sharedCodex: Ban = { regex: '/shared/codex/', message: 'Panes and tasks know no agent.' }
const codex: Ban = { regex: '/codex/', message: 'This reaches an agent only through its adapter, or its views.' }
const schemas: Ban = {
  regex: '^zod|/shared/(schemas|calls)/',
  message: 'The page checks no schema, and loads faster without zod.',
  allowTypeImports: true,
}

function folders(names: string[]): Ban {
  const pattern = names.map((name) => name.replace('main/', '')).join('|')
  return { regex: `^(\\.\\./)+(main/)?(${pattern})/`, message: 'Imports point one way: see docs/dev/architecture.md.' }
}

function above(layer: string): Ban {
  const row = LAYERS.findIndex((names) => names.includes(layer))
  return folders([...LAYERS.slice(0, row + 1).flat(), ...WINDOW].filter((name) => name !== layer))
}

function restrict(files: string, ...bans: Ban[]): OxlintOverride {
  return {
    files: [`src/${files}`],
    rules: { 'no-restricted-imports': ['error', { patterns: [...bans, development] }] },
  }
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react'],
  options: { typeAware: true },
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: 'error',
    // Terminal output is made of control characters.
    'no-control-regex': 'off',
    'import/no-cycle': ['error', { ignoreTypes: false }],
    'react/exhaustive-deps': 'error',
    'typescript/no-explicit-any': 'error',
    // Services are plain objects of functions, which are taken apart freely.
    'typescript/unbound-method': 'off',
    // `void` also gives a short arrow function no result.
    'typescript/no-meaningless-void-operator': 'off',
    // These take a row of SQLite's, a list of names and the code points of a text for mistakes.
    'typescript/no-base-to-string': 'off',
    'typescript/restrict-template-expressions': 'off',
    'typescript/require-array-sort-compare': 'off',
    'typescript/no-misused-spread': 'off',
    // A spread literal groups related items on one line.
    'unicorn/no-useless-spread': 'off',
    'unicorn/prefer-node-protocol': 'error',
  },
  overrides: [
    ...LAYERS.flat().map((layer) => restrict(`${layer}/**`, above(layer), electron, sqlite, adapter)),
    ...['main/panes', 'main/tasks'].map((layer) =>
      restrict(`${layer}/**`, above(layer), electron, sqlite, sharedCodex),
    ),
    restrict('main/workspaces/**', above('main/workspaces'), electron, sqlite, adapter, codex),
    restrict('main/app/adapters.ts', above('main/app'), electron, sqlite),
    restrict('main/desktop/**', above('main/desktop'), sqlite, adapter),
    restrict('main/sqlite/read-only-database.ts', above('main/sqlite'), electron),
    restrict('main/history/database.ts', above('main/history'), electron, codex),
    restrict('shared/**', folders(['main', 'cli', ...WINDOW]), electron, sqlite, node),
    restrict('preload/**', folders(['main', 'cli', 'renderer']), sqlite, node),
    restrict('renderer/**', folders(['main', 'cli', 'preload']), electron, sqlite, node, schemas),
    restrict(
      'renderer/{terminal,panes,notices}/**',
      folders(['main', 'cli', 'preload']),
      electron,
      sqlite,
      node,
      schemas,
      codex,
    ),
    {
      files: ['src/**'],
      rules: { 'typescript/no-floating-promises': 'error', 'typescript/no-misused-promises': 'error' },
    },
    { files: ['src/renderer/**'], rules: { 'react/rules-of-hooks': 'error' } },
    // Playwright finds a fixture's dependencies in its first parameter, which must be a pattern even when empty.
    { files: ['e2e/**'], rules: { 'no-empty-pattern': 'off' } },
  ],
})
