import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

const PACKAGE_FOLDER = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+(?=\/)/;
// Vite's own `build.license` leaves out NOTICE files, which the Apache licence demands.
const LEGAL_FILE = /^(licen[cs]e|copying|notice|third.?party)(?!.*\.[cm]?[jt]s$)/i;

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  ) as Manifest;
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), 'utf8').trim());
  if (!license && texts.length === 0)
    throw new Error(`${name} names no licence, so it cannot be bundled.`);
  const by = typeof author === 'object' ? author.name : author;
  const heading = `## ${name} ${version}${license ? ` (${license})` : ''}`;
  return [heading, ...(by ? [`By ${by}`] : []), ...texts].join('\n\n');
}

/** One for each package that these files are of. */
export function noticesOf(files: string[]): string[] {
  const folders = files.flatMap((id) => PACKAGE_FOLDER.exec(id.replaceAll('\\', '/'))?.[0] ?? []);
  return [...new Set([...new Set(folders)].map(noticeOf).sort())];
}

/** Writes the licence and notices of each package that is in the bundle. */
export function notices(): Plugin {
  return {
    name: 'reins-notices',
    generateBundle(_, bundle) {
      const sections = noticesOf(
        Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : [])),
      );
      if (sections.length === 0) return;
      this.emitFile({
        type: 'asset',
        fileName: 'THIRD-PARTY-NOTICES.md',
        source: `${['# The packages that are bundled in this folder', ...sections].join('\n\n')}\n`,
      });
    },
  };
}
