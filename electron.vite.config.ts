import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import type { Plugin } from 'vite'

// The oldest that Tender runs on: the user's own Node for the `tender` command, and the compat runtime's Chromium.
const NODE = 'node20'
const CHROMIUM = 'chrome146'

/** Chunks lie beside the entries, so that `__dirname` is the same folder in every module. */
const commonJs = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' } as const

const FS = 'require(globalThis.process.versions.electron ? "original-fs" : "node:fs")'

/**
 * Gives all bundled code `original-fs` in place of `fs` when it runs in Electron. Electron's own `fs` takes every path
 * with `.asar` in it for an archive's contents, and so cannot read, copy or delete a user's file of that name.
 */
const originalFs: Plugin = {
  name: 'original-fs',
  renderChunk: (code) =>
    code.replaceAll(/require\("(?:node:)?fs(\/promises)?"\)/g, (_, promises) => (promises ? `${FS}.promises` : FS)),
}

export default defineConfig({
  main: {
    plugins: [originalFs],
    // Its default build loads its parts in a way that a bundler cannot follow.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    build: {
      target: NODE,
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/main.ts',
          cli: 'src/cli/main.ts',
          'conversation-worker': 'src/main/app/conversation-worker.ts',
          'history-worker': 'src/main/app/history-worker.ts',
          'index-worker': 'src/main/codex/index/index-worker.ts',
          'listing-worker': 'src/main/process/listing-worker.ts',
          'screen-worker': 'src/main/panes/screen/screen-worker.ts',
          guardian: 'src/main/process/guardian-main.ts',
        },
        preserveEntrySignatures: 'allow-extension',
        output: commonJs,
      },
    },
  },
  preload: {
    build: {
      target: NODE,
      rolldownOptions: { input: { index: 'src/preload/index.ts' }, output: commonJs },
    },
  },
  renderer: {
    plugins: [react()],
    build: {
      target: CHROMIUM,
      minify: true,
      // The page is read from disk, where one large file costs nothing.
      chunkSizeWarningLimit: Infinity,
    },
  },
})
