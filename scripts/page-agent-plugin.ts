import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Plugin } from 'vite';

const ENTRIES = new Map([
  ['virtual:page-agent', '../native/page/agent.ts'],
  ['virtual:page-watch', '../native/page/work-watch.ts'],
]);

/** Serves each script that runs in a page as a string, which the web driver sends to each frame. */
export function pageAgent(): Plugin {
  return {
    name: 'reins-page-agent',
    resolveId: (id) => (ENTRIES.has(id) ? `\0${id}` : null),
    async load(id) {
      const entry = ENTRIES.get(id.slice(1));
      if (!entry) return null;
      const { outputFiles } = await build({
        entryPoints: [fileURLToPath(new URL(entry, import.meta.url))],
        bundle: true,
        minify: true,
        write: false,
        format: 'iife',
        globalName: 'reinsAgent',
      });
      const script = `(() => { ${outputFiles.map((file) => file.text).join('')}; return reinsAgent; })()`;
      return `export default ${JSON.stringify(script)};`;
    },
  };
}
