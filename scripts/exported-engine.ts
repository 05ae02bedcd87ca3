// Bundles the engine that exported Playwright tests carry with them.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { build, type Plugin } from 'esbuild';
import { noticesOf } from './notices-plugin.ts';

const ROOT = path.join(import.meta.dirname, '..');
/** What only the steps that are not exported load, or a browser that Reins starts itself. */
const NEVER_LOADED = /^mqtt$|^@asyncapi\/parser$|\/(tool|drift|check-suite|firefox\/launch)\.ts$/;

/** `virtual` gives the source of a virtual module. */
export async function engineModule(
  virtual: (id: string) => Promise<string> | undefined,
): Promise<string> {
  const asVite: Plugin = {
    name: 'as-vite',
    setup(builder) {
      builder.onResolve({ filter: NEVER_LOADED }, ({ kind }) =>
        kind === 'dynamic-import' ? { external: true } : undefined,
      );
      builder.onResolve({ filter: /^virtual:/ }, (args) => ({ path: args.path, namespace: 'own' }));
      builder.onLoad({ filter: /./, namespace: 'own' }, async (args) => ({
        contents: await virtual(args.path),
      }));
      builder.onLoad({ filter: /\.js$/ }, async ({ path: file, suffix }) =>
        suffix === '?raw' ? { contents: await readFile(file), loader: 'text' } : undefined,
      );
    },
  };
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['core/hosts/exported/engine.ts'],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    mainFields: ['module', 'main'],
    external: ['playwright'],
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'importUrl' },
    legalComments: 'none',
    plugins: [asVite],
  });
  const notices = noticesOf(Object.keys(metafile.inputs).map((file) => path.join(ROOT, file)));
  const [script, texts] = [outputFiles[0]?.text, notices.join('\n\n')];
  return `export const script = ${JSON.stringify(script)}, notices = ${JSON.stringify(texts)};`;
}
