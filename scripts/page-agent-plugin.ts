import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Plugin } from 'vite';
import { engineModule } from './exported-engine.ts';

const MODULES: Map<string, () => Promise<string>> = new Map([
  ['virtual:page-agent', () => agentModule('../native/page/agent.ts')],
  ['virtual:page-watch', () => agentModule('../native/page/own-world/entry.ts')],
  ['virtual:report-viewer', viewerModule],
  ['virtual:exported-engine', () => engineModule((id) => MODULES.get(id)?.())],
]);

/** Serves as strings the scripts that run elsewhere: in a page, in report.html and in exported tests. */
export function pageAgent(): Plugin {
  return {
    name: 'reins-page-agent',
    resolveId: (id) => (MODULES.has(id) ? `\0${id}` : null),
    load: (id) => MODULES.get(id.slice(1))?.(),
  };
}

async function agentModule(entry: string): Promise<string> {
  const { script } = await bundle(entry, 'reinsAgent');
  return `export default ${JSON.stringify(`(() => { ${script}; return reinsAgent; })()`)};`;
}

async function viewerModule(): Promise<string> {
  const { script, style } = await bundle('../renderer/report/main.tsx');
  return `export const script = ${JSON.stringify(script)}, style = ${JSON.stringify(style)};`;
}

async function bundle(entry: string, globalName?: string): Promise<Record<string, string>> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(entry, import.meta.url))],
    bundle: true,
    minify: true,
    write: false,
    // Only names the outputs, which a style sheet needs.
    outdir: 'out',
    format: 'iife',
    globalName,
  });
  return Object.fromEntries(
    outputFiles.map(({ path, text }) => [path.endsWith('.css') ? 'style' : 'script', text]),
  );
}
