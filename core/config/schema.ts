import { z } from 'zod';
import {
  either,
  fields,
  filledText,
  flag,
  isMap,
  mapOf,
  oneOf,
  oneOrMore,
  positiveCount,
  seconds,
  text,
} from '../steps/fields.ts';
import { selector } from '../steps/selector-schema.ts';
import { parseAddress } from './address.ts';

const address = filledText.transform((typed, context) => {
  const url = parseAddress(typed);
  if (url) return url;
  context.addIssue({
    code: 'custom',
    message: 'must be a web address, such as http://localhost:3000',
  });
  return z.NEVER;
});

export const SIZE_TEXT = /^\s*([1-9]\d*)\s*[x×]\s*([1-9]\d*)\s*$/i;

const viewport = either(
  isMap,
  fields({ width: positiveCount, height: positiveCount }),
  text.regex(SIZE_TEXT, 'must be a size such as 1280x720').transform((size) => {
    const [, width, height] = SIZE_TEXT.exec(size) ?? [];
    return { width: Number(width), height: Number(height) };
  }),
);

function acceptedByIntl(check: (value: string) => unknown, wanted: string): z.ZodType<string> {
  return filledText.refine((value) => {
    try {
      check(value);
      return true;
    } catch {
      return false;
    }
  }, `must be ${wanted}`);
}

const app = fields(
  {
    url: address.optional(),
    idAttribute: filledText.optional(),
    startWhen: fields({ exists: selector }).optional(),
  },
  {
    // prettier-ignore
    unsupported: [
      'id', 'path', 'build', 'reinstall', 'launch', 'headers', 'basicAuth', 'proxy',
      'ignoreHttpsErrors', 'idNamespaces', 'grantPermissions',
    ],
  },
);

const browser = fields(
  {
    viewport: viewport.optional(),
    locale: acceptedByIntl((tag) => new Intl.Locale(tag), 'a locale such as en-GB').optional(),
    timezone: acceptedByIntl(
      (timeZone) => new Intl.DateTimeFormat('en', { timeZone }),
      'a time zone such as Europe/Paris',
    ).optional(),
    colorScheme: oneOf(['light', 'dark']).optional(),
    emulate: filledText.optional(),
    path: filledText.optional(),
  },
  { unsupported: ['kind', 'engine', 'version'] },
);

const server = fields(
  {
    cmd: filledText,
    readyUrl: address.optional(),
    readyTimeout: seconds.optional(),
    cwd: filledText.optional(),
    env: mapOf(text).optional(),
    port: z.unknown().optional(),
    dockerImage: z.unknown().optional(),
    dockerfile: z.unknown().optional(),
  },
  { example: '{ cmd: npm start }' },
);

const run = fields(
  {
    timeout: seconds.optional(),
    scenarioTimeout: seconds.optional(),
    secrets: oneOrMore(
      text.regex(/^[a-z_]\w*$/i, 'must be the name of an environment variable'),
    ).optional(),
    vars: mapOf(text).optional(),
  },
  { unsupported: ['exclude', 'erase', 'network', 'visualCompare', 'systemAlertHandling'] },
);

// prettier-ignore
const FLAT_KEYS = [
  'backend', 'baseUrl', 'bundleId', 'package', 'readyWhen', 'launchServer', 'secrets', 'scenarios',
  'browser', 'deviceMode', 'headless', 'hooks', 'extends', 'subject', 'setup', 'before', 'after',
];

const targetSchema = fields(
  {
    platform: oneOf(['web', 'fake']),
    app: app.optional(),
    runsOn: fields({ browser: browser.optional() }).optional(),
    driver: fields({ headless: flag.optional() }).optional(),
    services: fields({ server: server.optional() }, { unsupported: ['mailbox'] }).optional(),
    run: run.optional(),
    evidence: fields(
      { keep: oneOf(['all', 'failures']).optional() },
      { unsupported: ['capture', 'redact', 'secrets'] },
    ).optional(),
    paths: fields(
      { scenarios: filledText.optional() },
      { unsupported: ['baselines', 'schemas', 'goldens'] },
    ).optional(),
  },
  { unsupported: FLAT_KEYS },
).refine((target) => target.platform !== 'web' || target.app?.url !== undefined, {
  message: 'A web target needs its address, as `app: { url: http://localhost:3000 }`.',
});

export type TargetSettings = z.output<typeof targetSchema>;

export const configSchema = fields(
  {
    targets: mapOf(targetSchema).refine((all) => Object.keys(all).length > 0, 'must name a target'),
  },
  {
    example: '{ targets: { web: … } }',
    unsupported: ['defaults', 'templates', 'reservedNamespaces', 'doctor', 'notify', 'orgs', 'ui'],
  },
);
