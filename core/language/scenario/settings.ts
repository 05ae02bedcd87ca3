// The keys of a scenario that are not steps. A target's config shares several of them.
import validRange from 'semver/ranges/valid.js';
import { z } from 'zod';
import { withCommas } from '../../base/limits.ts';
import { componentCall } from '../steps/actions/control.ts';
import { promptAnswer } from '../steps/actions/system-alert.ts';
import { assertion } from '../steps/assertion.ts';
import {
  either,
  exactlyOne,
  fields,
  filledText,
  flag,
  glob,
  isMap,
  list,
  locale,
  mapOf,
  oneOf,
  oneOrMore,
  parsedBy,
  parseInto,
  positive,
  positiveCount,
  text,
  timeZone,
} from '../steps/schema/fields.ts';
import { mock } from '../steps/requests.ts';
import { captureTokens } from '../steps/schema/step-options.ts';
import { type Action, STEPS } from '../steps/step.ts';
import { tokensIn } from '../steps/schema/tokens.ts';

export const MAX_ROWS = 10_000;
export const ENGINES = ['chromium', 'firefox', 'webkit', 'chrome', 'edge'] as const;
export type Engine = (typeof ENGINES)[number];

export const DEFAULT_ID_ATTRIBUTE = 'data-testid';
export const DEFAULT_VIEWPORT = { width: 1280, height: 720 };

export const SIZE_TEXT = /^\s*([1-9]\d*)\s*[x×]\s*([1-9]\d*)\s*$/i;

/** What a target or a scenario may say about its browser. */
export const browserShape = {
  kind: oneOrMore(oneOf(ENGINES)),
  viewport: either(
    isMap,
    fields({ width: positiveCount, height: positiveCount }),
    text.regex(SIZE_TEXT, 'must be a size such as 1280x720').transform((size) => {
      const [, width, height] = SIZE_TEXT.exec(size) ?? [];
      return { width: Number(width), height: Number(height) };
    }),
  ),
  locale,
  timezone: timeZone,
  colorScheme: oneOf(['light', 'dark']),
  emulate: filledText,
};

export const versionRange = filledText.refine(
  (typed) => validRange(typed) !== null && !/\d-\w/.test(typed),
  'must be a range of versions, such as >=18',
);

export const redactShape = {
  labels: list(filledText),
  headers: list(filledText),
  fields: list(filledText),
  unmaskHeaders: list(filledText),
  unmaskFields: list(filledText),
  unmaskDownloads: flag,
  unmaskSecureFields: flag,
  unmaskCredentialNames: flag,
};

const redact = fields(z.object(redactShape).partial().shape);
export type Redact = z.output<typeof redact>;

export const alertHandling = either(
  isMap,
  fields({
    enabled: flag.optional(),
    rules: list(fields(promptAnswer))
      .refine(
        (all) => new Set(all.map(({ prompt }) => prompt)).size === all.length,
        'names a prompt twice',
      )
      .optional(),
    instruction: oneOrMore(text).optional(),
    visionInstruction: text.optional(),
    pollInterval: positive.optional(),
    frozenScreenTimeout: positive.optional(),
  }),
  flag,
);

export type AlertHandling = z.output<typeof alertHandling>;

/** `error` is another word for `failure`. */
export function outcome<const Word extends string>(words: Word[]): z.ZodType<Word> {
  return parsedBy(z.enum([...words, 'error']), (word, context) =>
    parseInto(context, oneOf(words), word === 'error' ? 'failure' : word),
  );
}

/** A date with the year first, as 04/09 is April to some and September to others. */
function isoText(time: string, example: string): z.ZodType<string> {
  const pattern = new RegExp(String.raw`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)${time}$`, 'i');
  return filledText.transform((typed, context) => {
    if (tokensIn(typed).length > 0) return typed;
    const [, year = '', month = '', day = '', clock, zone = ''] = pattern.exec(typed.trim()) ?? [];
    const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
    const offset = zone
      .toUpperCase()
      .replace(/(\d\d):?(\d\d)?/, (_all, hours: string, minutes = '00') => `${hours}:${minutes}`);
    const iso = clock ? `${date}T${clock.replace(/^\d:/, '0$&')}${offset}` : date;
    if (z.iso.date().safeParse(date).success && Date.parse(iso) >= 0) return iso;
    context.addIssue({ code: 'custom', message: `must be written year first, such as ${example}` });
    return z.NEVER;
  });
}

export const signIn = fields(
  { ...componentCall, stay: flag.optional(), validWhen: assertion.optional() },
  { example: '{ component: signIn }' },
);

const session = either(
  (value) => isMap(value) && 'manual' in value,
  fields({ manual: filledText }),
  signIn,
);

const party = fields(
  { target: filledText.optional(), session: session.optional(), signedOut: flag.optional() },
  { example: '{ session: { component: signIn } }' },
);
export type Party = z.output<typeof party>;

const reinstall = oneOf(['clean', 'overwrite']).optional();
const launch = {
  env: mapOf(text).optional(),
  args: list(text).optional(),
  deeplink: text.optional(),
};
const models = oneOrMore(filledText).optional();
const ios = fields({
  kind: oneOf(['simulator', 'device']).optional(),
  model: models,
  os: versionRange.optional(),
  locale: text.optional(),
}).optional();
const android = fields({ avd: models, apiLevel: versionRange.optional() }).optional();

const preconditions = fields(
  {
    setup: filledText.optional(),
    session: session.optional(),
    signedOut: flag.optional(),
    clock: isoText(
      String.raw`(?:[T ](\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?`,
      '2031-04-09T07:05:00Z',
    ).optional(),
    inheritSetup: flag.optional(),
    erase: flag.optional(),
    reinstall,
    locale: text.optional(),
    launchEnv: launch.env,
    launchArgs: launch.args,
    deeplink: launch.deeplink,
    app: fields({ reinstall, launch: fields(launch).optional() }).optional(),
    run: fields({
      inheritSetup: flag.optional(),
      erase: flag.optional(),
      systemAlertHandling: alertHandling.optional(),
      tipKitHandling: flag.optional(),
    }).optional(),
    runsOn: fields({
      browser: fields(z.object(browserShape).partial().shape).optional(),
      ios,
      android,
    }).optional(),
    device: fields({ ios }).optional(),
  },
  { reserved: ['seedPhotos'] },
);

const captureRule = fields({
  on: fields({
    action: z.lazy(() => oneOf(Object.keys(STEPS) as Action[])).optional(),
    idMatches: glob.optional(),
    event: oneOf(['screenChanged']).optional(),
    result: outcome(['failure']).optional(),
  })
    .superRefine(exactlyOne('action', 'event', 'result'))
    .refine(({ action, idMatches }) => action ?? !idMatches, '`idMatches` needs an `action`.'),
  capture: captureTokens,
  from: text.optional(),
});

const permission = oneOf(['grant', 'revoke']).optional();

export const scenarioSettings = z.object({
  description: text.optional().describe('For readers and reports.'),
  from: text.optional().describe('The words that the scenario came from.'),
  skip: filledText.optional().describe('A reason not to run it. It is reported as skipped.'),
  quarantine: fields(
    { reason: filledText, until: isoText('', '2031-04-09').optional() },
    { example: '{ reason: … }' },
  )
    .optional()
    .describe(
      '`{ reason, until }`: it runs, but up to the end of that day in UTC a failure leaves the exit code alone.',
    ),
  lock: filledText
    .optional()
    .describe('Scenarios that share this name never run at the same time.'),
  data: list(mapOf(z.preprocess((cell) => cell ?? '', text)))
    .max(MAX_ROWS, `is limited to ${withCommas(MAX_ROWS)} rows`)
    .optional()
    .describe('Rows, each of which makes a scenario and fills `${row.*}`.'),
  dataFile: filledText.optional().describe('The rows as a CSV file with a header.'),
  preconditions: preconditions
    .optional()
    .describe(
      "`setup` (a prelude file), `session`, `signedOut` (leaves out the target's `run.session`), `clock`, `inheritSetup` and `runsOn`. For devices: `reinstall` and `erase`; a web scenario always starts clean. Preflight refuses `launchEnv` and `deeplink` without a device, and `launchArgs` and `locale` without iOS.",
    ),
  targets: either(isMap, mapOf(z.preprocess((entry) => entry ?? {}, party)), list(filledText))
    .optional()
    .describe(
      "[Who else takes part](../guides/scenarios.md#two-people-or-two-devices), each with a session of their own: `{ <name>: { target, session, signedOut } }`, or a list of the config's targets.",
    ),
  mocks: list(mock)
    .optional()
    .describe(
      '`[{ match, respond: { status, headers, body, delayMs } }]`. The first match answers; the rest goes to the network.',
    ),
  network: fields({ filter: fields({ domains: list(filledText).optional() }).optional() })
    .optional()
    .describe("`{ filter: { domains } }` narrows the report's timeline to those hosts."),
  capturePolicy: list(captureRule)
    .optional()
    .describe(
      '`[{ on, capture }]` keeps more evidence `on` `{ action, idMatches }`, `{ event: screenChanged }` or `{ result: failure }`.',
    ),
  redact: redact.optional().describe("Adds to the target's `evidence.redact`."),
  permissions: fields({
    location: permission,
    camera: permission,
    microphone: permission,
    contacts: permission,
    photos: permission,
    calendar: permission,
    notifications: permission,
  })
    .optional()
    .describe(
      'Devices: `grant` or `revoke` for `location`, `camera`, `microphone`, `contacts`, `photos`, `calendar` or `notifications`. Preflight refuses it on web.',
    ),
  systemAlertHandling: alertHandling
    .optional()
    .describe("iOS: how the system's prompts are answered."),
  iosTipKitHandling: flag.optional().describe('iOS: dismisses TipKit tips.'),
});

export type WrittenSettings = z.output<typeof scenarioSettings>;

/** Only these speak the DevTools protocol. */
export function isChromiumBased(engine: Engine | undefined): boolean {
  return engine !== 'firefox' && engine !== 'webkit';
}
