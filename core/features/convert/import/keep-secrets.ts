// Where the passwords of an import go: their values to .env, and their names to the config.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { readUserFile, writeWhole } from '../../../base/files.ts';
import { declaredSecrets } from '../../../engine/session/bindings.ts';
import { setValue } from '../../../language/scenario/editing/set-value.ts';
import { type Environment, loadEnvironment, parseDotenv } from '../../../project/environment.ts';
import { createFile, gitignoreOf } from '../../../project/scaffold.ts';
import type { Target } from '../../../project/target.ts';
import type { Conversion } from './convert.ts';

const OWNER_ONLY = 0o600;

const rootOf = (target: Target | undefined): string => target?.root ?? process.cwd();

/** A name that is only declared has its value elsewhere, as in CI. */
export async function takenNames(target: Target | undefined): Promise<Environment> {
  const declared = target ? declaredSecrets(target) : [];
  return {
    ...Object.fromEntries(declared.map((name) => [name, undefined])),
    ...(await loadEnvironment([rootOf(target)])),
  };
}

function lineOf([name, value]: [string, string]): string {
  const line = ["'", '`', '"', '']
    .map((quote) => `${name}=${quote}${value}${quote}`)
    .find((one) => parseDotenv(one)[name] === value);
  if (line) return line;
  throw new UserError(
    `No .env file can hold the password that would become ${name}.`,
    `set ${name} to it in the environment, and import again`,
  );
}

const textOf = async (file: string): Promise<string> =>
  existsSync(file) ? (await readUserFile(file)).replace(/[^\n]$/, '$&\n') : '';

/** Gives the file that the values are in. */
export async function keepSecrets(
  conversions: Conversion[],
  target: Target | undefined,
): Promise<string> {
  const root = rootOf(target);
  const file = process.env.REINS_DOTENV || path.join(root, '.env');
  const environment = await loadEnvironment([root]);
  const values = new Map(conversions.flatMap(({ passwords }) => [...passwords]));
  const lines = [...values].filter(([name]) => !environment[name]).map(lineOf);
  if (lines.length > 0) {
    const [ignoreFile, usual] = gitignoreOf(root);
    await createFile(ignoreFile, usual);
    const ignored = await textOf(ignoreFile);
    if (!/^\/?\.env\*?\s*$/m.test(ignored)) await writeWhole(ignoreFile, `${ignored}.env\n`);
    await writeWhole(file, `${await textOf(file)}${lines.join('\n')}\n`, OWNER_ONLY);
  }
  if (!target) return file;
  const [declared, [config = '']] = [declaredSecrets(target), target.configFiles];
  const names = [...new Set([...declared, ...conversions.flatMap(({ secrets }) => secrets)])];
  const keys = target.spelling['run.secrets'] ?? ['targets', target.name, 'run', 'secrets'];
  if (target.secrets !== 'any' && names.some((name) => !declared.includes(name)))
    await writeWhole(config, setValue(await readUserFile(config), keys, names));
  return file;
}
