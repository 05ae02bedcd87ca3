// Tells the formats apart by their content.
import path from 'node:path';
import type { z } from 'zod';
import { createFile } from '../../../project/scaffold.ts';
import { slug } from '../../../base/files.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import { errorsIn } from '../../../language/scenario/problem.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { secretNamesIn } from '../../../engine/session/bindings.ts';
import { fromChrome } from './chrome/chrome.ts';
import { recording } from './chrome/words.ts';
import {
  type Draft,
  draftText,
  readPositions,
  type Setting,
  type Source,
  type Remark,
} from './conversion.ts';
import { Ledger } from './ledger.ts';
import { Secrets } from './secrets.ts';
import { fromMaestro, readFlow } from './maestro/maestro.ts';
import { fromSelenium } from './selenium/selenium.ts';
import { project } from './selenium/words.ts';

export interface Conversion extends Pick<Draft, 'format' | 'url' | 'appId'> {
  source: string;
  text: string;
  commands: number;
  unconverted: Remark[];
  /** Where a command was converted, but not all of its meaning. */
  losses: Remark[];
  /** The names that the scenarios need. */
  secrets: string[];
  /** The values that were taken out of the source, by name. */
  passwords: Map<string, string>;
}

export class ForeignFile extends UserError {}

function draftOf(source: Source, ledger: Ledger, setting: Setting): Draft {
  const { file, text } = source;
  const foreign = (what: string): ForeignFile =>
    new ForeignFile(
      `${file} is ${what}.`,
      "a Chrome recording exported as JSON, Selenium IDE's .side file, or a Maestro flow",
    );
  const parsed = <Value>(schema: z.ZodType<Value>, json: unknown, format: string): Value => {
    const { data, error } = schema.safeParse(json);
    if (error)
      throw new UserError(
        `${file} is not a whole ${format}: ${error.issues[0]?.path.join('.')} is missing, empty or of the wrong kind.`,
      );
    return data;
  };
  if (text.trim() === '') throw new UserError(`${file} is empty.`);
  if (text.trimStart().startsWith('{')) {
    const json = jsonOf(source);
    if (isMap(json) && 'tests' in json)
      return fromSelenium(source, parsed(project, json, 'Selenium IDE project'), ledger, setting);
    if (isMap(json) && 'steps' in json)
      return fromChrome(source, parsed(recording, json, 'Chrome recording'), ledger, setting);
    throw foreign('JSON with neither `steps` nor `tests`');
  }
  const flow = readFlow(source);
  if (flow) return fromMaestro(flow, ledger, setting);
  if (loadScenarios(text, file).scenarios.some(({ steps }) => steps.length > 0))
    throw new UserError(`${file} is a scenario file of Reins already.`);
  throw foreign(
    Array.isArray(readPositions(source).values[0])
      ? 'a list without the header of a Maestro flow, which is `appId` and `---`'
      : 'in no format that Reins imports',
  );
}

function jsonOf({ file, text }: Source): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UserError(`${file} is cut short or damaged: ${messageOf(error)}.`);
  }
}

export function convert(source: Source, setting: Setting): Conversion {
  const ledger = new Ledger(new Secrets(setting.taken));
  const draft = draftOf(source, ledger, setting);
  ledger.secrets.takeFrom(draft);
  const text = draftText(draft, ledger.heading);
  const [fault] = errorsIn(loadScenarios(text, source.file).problems);
  if (fault)
    throw new UserError(`${source.file} cannot be written as a scenario: ${fault.message}`);
  const { format, url, appId } = draft;
  return {
    source: source.file,
    format,
    url,
    appId,
    text,
    commands: ledger.commands,
    unconverted: ledger.unconverted,
    losses: ledger.losses,
    secrets: secretNamesIn(draft),
    passwords: ledger.secrets.values,
  };
}

/** Under the source's name, with a number where that is taken. */
export async function saveConversion(
  { source, text }: Conversion,
  directory: string,
): Promise<string> {
  for (let count = 1; ; count++) {
    const file = path.join(
      directory,
      `${slug(path.parse(source).name) || 'imported'}${count > 1 ? `-${count}` : ''}.yaml`,
    );
    if (await createFile(file, text)) return file;
  }
}
