import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Plugin } from 'vite';

const MODULE_ID = 'virtual:page-agent';

/** Serves the page agent as one script, in a string that the web driver sends to each frame. */
export function pageAgent(): Plugin {
  return {
    name: 'reins-page-agent',
    resolveId: (id) => (id === MODULE_ID ? `\0${MODULE_ID}` : null),
    async load(id) {
      if (id !== `\0${MODULE_ID}`) return null;
      const { outputFiles } = await build({
        entryPoints: [fileURLToPath(new URL('../native/page/agent.ts', import.meta.url))],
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
