import { stripVTControlCharacters } from 'node:util';
import { parsePatch, type StructuredPatch } from 'diff';
import { messageOf, UserError } from '../../../base/errors.ts';

export interface ChangedFile {
  file: string;
  /** Added and removed, without their signs. A binary file has none. */
  lines: string[];
}

const NO_FILE = '/dev/null';
/** `git format-patch` ends a mail with this, which would be read as a removed line. */
const MAIL_SIGNATURE = /^-- ?\n(?![-+ \\\n]|@@ |diff |$(?![^]))/gm;
/** jsdiff takes a binary file's name only from a header with `a/` and `b/`. */
const OTHER_PREFIXES = /^diff --git (?:[ciow12]\/)?([^"\n]+) (?:[ciow12]\/)?\1$/gm;
/** What `diff -r` says of a file for which it has no lines. */
const UNLISTED = /^(?:Binary files .* and (.*) differ|Only in (.*): (.*))$/gm;
/** `a/` and `b/`, or those of Git's `diff.mnemonicPrefix`. */
const SIDE = /^[abciow12]\//;

/** The files of a unified diff. `source` names it in errors. */
export function readDiff(saved: string, source: string): ChangedFile[] {
  const text = stripVTControlCharacters(saved)
    .replace(/\r+\n/g, '\n')
    .replace(MAIL_SIGNATURE, '\n')
    .replace(OTHER_PREFIXES, 'diff --git a/$1 b/$1');
  const patches = parse(text, source);
  const files = patches.map((patch) => ({
    file: nameOf(patch),
    lines: patch.hunks
      .flatMap(({ lines }) => lines)
      .filter((line) => /^[+-]/.test(line))
      .map((line) => line.slice(1)),
  }));
  if (!patches.some(({ isGit }) => isGit)) {
    for (const [, binary, folder, name] of text.matchAll(UNLISTED))
      files.push({ file: binary ?? `${folder}/${name}`, lines: [] });
  }
  if (files.length > 0 || text.trim() === '') return files;
  throw new UserError(
    `${source} holds no unified diff in UTF-8.`,
    '`git diff --output=changes.diff` to write one',
  );
}

function parse(text: string, source: string): StructuredPatch[] {
  try {
    return parsePatch(text).filter(
      ({ isGit, newFileName, hunks }) => isGit ?? newFileName ?? hunks.length > 0,
    );
  } catch (error) {
    throw new UserError(`${source} is cut short, or is not a unified diff: ${messageOf(error)}.`);
  }
}

function nameOf({ oldFileName: before, newFileName: after }: StructuredPatch): string {
  const names = [after, before].filter((name) => name !== undefined && name !== NO_FILE);
  const [name = '(a file without a name)'] = names;
  // Without prefixes, a file has the same name on both sides.
  return before !== after && names.every((one) => SIDE.test(one ?? ''))
    ? name.replace(SIDE, '')
    : name;
}
