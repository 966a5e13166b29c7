import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

// The oldest that Tender runs on: the user's own Node for the `tender` command, and the compat runtime's Chromium.
const NODE = 'node20'
const CHROMIUM = 'chrome146'

/** Chunks lie beside the entries, so that `__dirname` is the same folder in every module. */
const commonJs = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' } as const

export default defineConfig({
  main: {
    // Its default build loads its parts in a way that a bundler cannot follow.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    build: {
      target: NODE,
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop/entry.ts',
          cli: 'src/cli/main.ts',
          'index-worker': 'src/main/codex/index-worker.ts',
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
