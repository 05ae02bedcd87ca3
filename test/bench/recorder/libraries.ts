import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, parse } from 'node:path';
import { build } from 'esbuild';

export const SETS = ['tuning', 'held-out'];
const PROBE = join(import.meta.dirname, 'probe.ts');

const hashOf = (...files) =>
  files.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha1')).digest('hex');

/** They are large, and only this benchmark needs them, so they are no dependencies of the project. */
function install(folder) {
  const stamp = join(folder, 'node_modules', `.${hashOf(join(folder, 'package.json'))}`);
  if (existsSync(stamp)) return;
  const flags = [
    'ignore-scripts',
    'no-package-lock',
    'no-audit',
    'legacy-peer-deps',
    'prefer-offline',
  ];
  execFileSync('npm', ['install', ...flags.map((flag) => `--${flag}`)], {
    cwd: folder,
    stdio: 'inherit',
    shell: process.platform === 'win32',
  });
  writeFileSync(stamp, '');
}

const cacheOf = (file) => join(file, '../..', 'node_modules', '.cache', parse(file).name);

/** Node needs only the scripts, so each package is an empty one to it. */
async function interactionsIn(file) {
  const emptyPackages = {
    name: 'empty-packages',
    setup(builder) {
      builder.onResolve({ filter: /^[@a-z][^:]*$/ }, () => ({ path: 'empty', namespace: 'empty' }));
      builder.onLoad({ filter: /./, namespace: 'empty' }, () => ({
        contents: 'exports.empty = 1',
      }));
    },
  };
  const outfile = join(cacheOf(file), 'scripts.cjs');
  await build({
    entryPoints: [file],
    outfile,
    bundle: true,
    format: 'cjs',
    jsx: 'automatic',
    plugins: [emptyPackages],
  });
  return createRequire(import.meta.url)(outfile).interactions;
}

/** `import Worker from 'module?worker'`, as Vite has it. */
const workers = {
  name: 'workers',
  setup(builder) {
    builder.onResolve({ filter: /\?worker$/ }, ({ path, resolveDir }) => ({
      path,
      namespace: 'worker',
      pluginData: resolveDir,
    }));
    builder.onLoad({ filter: /./, namespace: 'worker' }, async ({ path, pluginData }) => {
      const entry = { entryPoints: [path.replace('?worker', '')], absWorkingDir: pluginData };
      const { outputFiles } = await build({ ...entry, bundle: true, minify: true, write: false });
      const blob = `new Blob([${JSON.stringify(outputFiles[0].text)}], { type: 'text/javascript' })`;
      return {
        contents: `export default function () { return new Worker(URL.createObjectURL(${blob})) }`,
      };
    });
  },
};

/** Returns the folder of `page.js` and `page.css`. */
async function bundle(file) {
  const folder = join(
    cacheOf(file),
    hashOf(file, PROBE, import.meta.filename, join(file, '../../package.json')),
  );
  if (existsSync(join(folder, 'page.js'))) return folder;
  await build({
    stdin: {
      contents: `import { start } from ${JSON.stringify(PROBE)}; import { mount } from ${JSON.stringify(file)}; start(mount);`,
      resolveDir: import.meta.dirname,
    },
    outfile: join(folder, 'page.js'),
    bundle: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"', global: 'globalThis' },
    loader: Object.fromEntries(
      ['.png', '.gif', '.svg', '.ttf', '.eot', '.woff', '.woff2'].map((kind) => [kind, 'dataurl']),
    ),
    plugins: [workers],
    logLevel: 'error',
  });
  return folder;
}

/** The set's interactions whose `<library>/<name>` fits, each with its page's bundle. */
export async function loadSet(set, only) {
  const folder = join(import.meta.dirname, set);
  if (!existsSync(join(folder, 'package.json'))) return [];
  install(folder);
  const loaded = [];
  for (const name of globSync('{react,vue,components,plain}/*.{ts,tsx}', { cwd: folder }).sort()) {
    const [file, library] = [join(folder, name), parse(name).name];
    for (const [key, interaction] of Object.entries(await interactionsIn(file))) {
      const title = `${library}/${key}`;
      if (!only.test(title)) continue;
      const id = `${set}-${title}`.toLowerCase().replace(/[^a-z\d]+/g, '-');
      loaded.push({ ...interaction, set, library, title, id, bundle: await bundle(file) });
    }
  }
  return loaded;
}
