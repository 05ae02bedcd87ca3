import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };
import { notices } from './scripts/notices-plugin.ts';
import { pageAgent } from './scripts/page-agent-plugin.ts';

const at = (path: string): string => join(import.meta.dirname, path);
const into = (folder: string) => ({ outDir: at(`out/${folder}`), emptyOutDir: true });

// pg and ws try these addons. Vite's stand-ins for them would pass for the real ones.
const OPTIONAL_ADDONS = ['pg-native', 'bufferutil', 'utf-8-validate'];

export default defineConfig({
  root: at('renderer'),
  base: './',
  plugins: [pageAgent(), react(), notices()],
  builder: {},
  environments: {
    main: {
      consumer: 'server',
      // All but `dependencies` is bundled, so a user installs only those.
      resolve: {
        noExternal: true,
        external: ['electron', ...Object.keys(manifest.dependencies), ...OPTIONAL_ADDONS],
      },
      build: {
        ...into('main'),
        // The CLI shares its chunks with Electron's main process and runs on plain Node.
        target: 'node22.12',
        rolldownOptions: {
          input: {
            electron: at('electron/main.ts'),
            cli: at('core/hosts/cli/main.ts'),
            library: at('core/hosts/cli/library.ts'),
            'find-browser': at('core/drivers/web/find-browser.ts'),
          },
          // It is about a cycle inside the AWS SDK, which only costs some more chunks.
          checks: { ineffectiveChunkOptimization: false },
          output: { chunkFileNames: '[name]-[hash].js', comments: { legal: true, jsdoc: false } },
        },
      },
    },
    preload: {
      consumer: 'server',
      resolve: { noExternal: true, external: ['electron'] },
      build: {
        ...into('preload'),
        // A sandboxed preload script cannot be an ES module.
        rolldownOptions: {
          input: at('electron/preload.ts'),
          output: { format: 'cjs', entryFileNames: 'preload.cjs' },
        },
      },
    },
    client: {
      build: {
        ...into('renderer'),
        // That of Electron 41, the oldest that Reins runs in.
        target: 'chrome146',
        modulePreload: { polyfill: false },
        chunkSizeWarningLimit: 2000,
      },
    },
  },
});
