import { existsSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { UserError } from '../base/errors.ts';
import { displayPath, readUserFile } from '../base/files.ts';

export type Environment = Record<string, string | undefined>;

/** No variable can hold it. */
const KEPT_HASH = '\0';
const TEXT_AFTER_QUOTE = /^[ \t]*(?:export )?(\w+)[ \t]*=[ \t]*(["'`])(?:(?!\2).)*\2[ \t]*[^\s#]/gm;

/** The process's variables, with those that are unset or empty filled from `.env` files. */
export async function loadEnvironment(
  directories: string[],
  own: Environment = process.env,
): Promise<Environment> {
  const named = own.REINS_DOTENV;
  const files = named
    ? [named]
    : directories.map((dir) => path.join(dir, '.env')).filter(existsSync);
  const environment = { ...own };
  for (const file of files) {
    const text = await readUserFile(file);
    for (const [, name = '', quote] of text.matchAll(TEXT_AFTER_QUOTE)) {
      if (environment[name]) continue;
      throw new UserError(
        `The value of ${name} in ${displayPath(file)} goes on after its closing ${quote}, and would be cut there.`,
        'put another kind of quotes around all of it',
      );
    }
    for (const [name, value] of Object.entries(parseDotenv(text))) environment[name] ||= value;
  }
  return environment;
}

export function parseDotenv(text: string): Environment {
  // As in a shell, only a # after a space starts a comment. Node's parser cuts at any.
  const values = Object.entries(parseEnv(text.replace(/(?<=\S)#/g, KEPT_HASH)));
  return Object.fromEntries(
    values.map(([name, value]) => [name, value?.replaceAll(KEPT_HASH, '#')]),
  );
}
