// Steps that run the user's own code. Values reach it as arguments, and never as a part of its text.
import type { z } from 'zod';
import { credentialWord } from '../../element/credential.ts';
import { UserError } from '../../../base/errors.ts';
import { defineStep, type StepContext } from '../definition.ts';
import {
  either,
  fields,
  filledText,
  flag,
  isMap,
  list,
  mapOf,
  seconds,
  text,
} from '../schema/fields.ts';
import { jsonObject } from '../schema/json.ts';
import { tokensIn } from '../schema/tokens.ts';
import { Unmet } from '../waiting/screen.ts';
import { into } from './values.ts';

/** In characters. */
export const LONGEST_RESULT = 1_000_000;
const LONGEST_SUBJECT = 60;

const script = filledText.superRefine((source, context) => {
  const [token] = tokensIn(source);
  if (!token) return;
  const [written, name] = [`\${${token.namespace}.${token.name}}`, token.name.replace(/\W/g, '_')];
  context.addIssue({
    code: 'custom',
    message: `No value is put into the text of a script. Pass it as \`args: { ${name}: "${written}" }\`, and read \`args.${name}\`.`,
  });
});

const evalFields = fields(
  {
    script,
    args: jsonObject.optional(),
    into: into.optional(),
    retry: flag.optional(),
    timeout: seconds.optional(),
  },
  { example: '{ script: return document.title, into: { var: title } }' },
);

const execFields = fields(
  {
    command: filledText,
    args: list(text).optional(),
    env: mapOf(text).optional(),
    stdin: text.optional(),
    cwd: filledText.optional(),
    into: into.optional(),
    timeout: seconds.optional(),
  },
  { example: '{ command: node, args: [reset.js] }, or a list such as [node, reset.js]' },
);

type Script = z.output<typeof evalFields>;
type Command = z.output<typeof execFields>;

function scriptOf(written: string | Script): Script {
  return typeof written === 'string' ? { script: written } : written;
}

export function commandOf(written: string[] | Command): Command {
  return Array.isArray(written) ? { command: written[0] ?? '', args: written.slice(1) } : written;
}

function credentialsAmong(values: Record<string, unknown> = {}): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    typeof value === 'string' && credentialWord(name) ? [value] : [],
  );
}

/** Whatever repeats a step leaves out one that has sent input. */
function noteSent(gesture: string, { report }: StepContext): void {
  report.actuations.push({ gesture, points: [], target: null });
}

function save(result: string, name: string, context: StepContext): void {
  if (result.length > LONGEST_RESULT)
    throw new UserError(
      `The result has over ${LONGEST_RESULT.toLocaleString('en')} characters, which is too long for a variable.`,
      'give back only the part that later steps need',
    );
  context.setVar(name, result);
}

export const evalScript = defineStep({
  description:
    'Runs a `script` in the page: an expression, or the body of an async function. It reads its values from `args`, and `into` stores its result. With `retry: true`, it runs again until it does not throw. See [Run code](code.md#eval).',
  example: '{ script: localStorage.getItem(args.key), args: { key: cart }, into: { var: stored } }',
  schema: either(isMap, evalFields, script),
  runsCode: true,
  needs: () => ['scripts'],
  subject(written) {
    const line = scriptOf(written).script.trim().replace(/\s+/g, ' ');
    // A cut inside a word could leave a part of a credential, which no masker knows.
    return line.length > LONGEST_SUBJECT
      ? `${line.slice(0, LONGEST_SUBJECT).replace(/\s*[^\s(]*$/, '')}…`
      : line;
  },
  sets: (written) => [scriptOf(written).into?.var ?? []].flat(),
  credentials: (written) => credentialsAmong(scriptOf(written).args),
  async run(written, context) {
    const { script: source, args = {}, into: kept, retry } = scriptOf(written);
    const { timeout, signal } = context.progress;
    noteSent('eval', context);
    const wantsResult = kept !== undefined;
    const result = await context.screen.poll(() =>
      context.app
        .evaluate({ script: source, args, wantsResult, timeout, signal })
        .catch((error: unknown) => {
          if (!retry || !(error instanceof UserError)) throw error;
          return new Unmet('the script to pass', () => error);
        }),
    );
    if (!kept) return;
    if (result === undefined)
      throw new UserError(
        `The script gave no value to store in ${kept.var}.`,
        'end it with `return`, and see that it finds what it looks for',
      );
    save(result, kept.var, context);
  },
});

export const exec = defineStep({
  description:
    'Runs a program with no shell: a `command` with its `args`, `env`, `stdin` and `cwd`, or a list such as `[node, reset.js]`. It fails unless the program exits with 0, and `into` stores what it printed. See [Run code](code.md#exec).',
  example: '{ command: node, args: [seed.js, "${vars.name}"], into: { var: id } }',
  schema: either(Array.isArray, list(text).min(1, 'must name a program'), execFields),
  isScreenless: true,
  runsCode: true,
  usualTimeout: 60,
  subject(written) {
    const { command, args = [] } = commandOf(written);
    // What follows an option may be a password.
    const plain = args.findIndex((arg) => !/^\w[\w./:-]*$/.test(arg));
    return [command, ...args.slice(0, plain < 0 ? 3 : Math.min(plain, 3))].join(' ');
  },
  sets: (written) => [commandOf(written).into?.var ?? []].flat(),
  credentials: (written) => credentialsAmong(commandOf(written).env),
  async run(written, context) {
    const command = commandOf(written);
    noteSent('exec', context);
    const printed = await context.services.runProgram(command);
    if (command.into) save(printed, command.into.var, context);
  },
});
