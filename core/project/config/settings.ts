// Every setting of a target, by its grouped name. Loading, the JSON Schema and the reference read this.
import { z } from 'zod';
import { hooksShape } from '../../language/scenario/hooks.ts';
import {
  alertHandling,
  browserShape,
  redactShape,
  signIn,
  versionRange,
} from '../../language/scenario/settings.ts';
import {
  either,
  fields,
  filledText,
  flag,
  isMap,
  list,
  mapOf,
  number,
  oneOf,
  oneOrMore,
  seconds,
  text,
} from '../../language/steps/schema/fields.ts';
import { jsonObject } from '../../language/steps/schema/json.ts';
import { selector } from '../../language/steps/schema/selector-schema.ts';
import { captureTokens } from '../../language/steps/schema/step-options.ts';
import { parseAddress } from './address.ts';
import { notifySchema } from './notify.ts';

export const PLATFORMS = ['web', 'android', 'ios', 'api', 'fake'] as const;
export type Platform = (typeof PLATFORMS)[number];

/** A platform, or the engine that drives it. */
export const BACKENDS = {
  web: 'web',
  playwright: 'web',
  android: 'android',
  adb: 'android',
  ios: 'ios',
  xcuitest: 'ios',
  idb: 'ios',
  api: 'api',
  fake: 'fake',
} as const;

export interface Setting<Value = unknown> {
  schema: z.ZodType<Value>;
  /** A value, as YAML. */
  example: string;
  description: string;
  /** Its name directly under a target. */
  flat?: string;
  /** Without this, every platform has it. */
  only?: Platform[];
  /** Lists add up over the layers, where otherwise the strongest one stands. */
  accumulates?: boolean;
  /** It starts from the file that declares it. */
  isPath?: boolean;
}

type More = Pick<Setting, 'flat' | 'only' | 'accumulates' | 'isPath'>;

export function setting<Value>(
  schema: z.ZodType<Value>,
  example: string,
  description: string,
  more: More = {},
): Setting<Value> {
  return { schema, example, description, ...more };
}

const web: More = { only: ['web'] };
const ios: More = { only: ['ios'] };
const android: More = { only: ['android'] };
const device: More = { only: ['ios', 'android'] };

const address = filledText.transform((typed, context) => {
  const url = parseAddress(typed);
  if (url) return url;
  context.addIssue({
    code: 'custom',
    message: 'must be a web address, such as http://localhost:3000',
  });
  return z.NEVER;
});

const loopback = address.refine(
  (url) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname),
  'must be on this machine, such as http://127.0.0.1:9222',
);
const host = text.regex(
  /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i,
  'must be a host, with or without a port',
);

const token = oneOf(Object.keys(BACKENDS) as (keyof typeof BACKENDS)[]);
const names = list(filledText);
/** A null takes away the entry of a weaker layer. */
export const values = mapOf(text.nullable());
const folder = (flat: string, description: string): Setting<string> =>
  setting(filledText, flat, description, { flat, isPath: true });

// prettier-ignore
export const SETTINGS = {
  platform: setting(token, 'web', '`web`, `android`, `ios`, `api` (no screen), or `fake`: an empty app in memory.'),
  backend: setting(oneOrMore(token), 'playwright', 'Gives a flat target its platform: `playwright`, `adb` or `xcuitest`.'),
  extends: setting(oneOrMore(filledText), '[staging]', 'Keys of `templates`, or YAML files of settings, that apply first.'),
  'app.url': setting(address, 'http://localhost:3000/', 'Where each scenario starts. Required.', { ...web, flat: 'baseUrl' }),
  'app.idAttribute': setting(filledText, 'data-qa', 'The attribute that `id` reads (`data-testid`).', web),
  'app.startWhen.exists': setting(selector, '{ id: shop }', 'Shows that the app is ready. It is awaited in place of the load event, and a scenario fails without it.', { flat: 'readyWhen' }),
  'app.idNamespaces': setting(names, '[cart, shop]', 'What ids start with, before the first dot. Without `startWhen`, such an id shows that the app is ready.', { flat: 'idNamespaces' }),
  'app.headers': setting(values, '{ x-preview: "${secrets.PREVIEW}" }', "Sent to the app's origin only. Needs a Chromium-based browser.", web),
  'app.basicAuth': setting(fields({ username: text, password: text }), '{ username: qa, password: "${secrets.STAGING}" }', "Given to the app's origin only.", web),
  'app.proxy': setting(either(isMap, fields({ server: filledText, bypass: text.optional(), username: text.optional(), password: text.optional() }), filledText), 'http://proxy.example.com:3128', 'An address, or `{ server, bypass, username, password }`.', web),
  'app.clientCertificate.cert': setting(filledText, 'certs/qa.pem', "A PEM certificate that is shown to the app's origin only.", { ...web, isPath: true }),
  'app.clientCertificate.key': setting(filledText, 'certs/qa.key', 'Its private key, unless that is in the same file.', { ...web, isPath: true }),
  'app.clientCertificate.pfx': setting(filledText, 'certs/qa.p12', 'A PKCS #12 file, in place of both.', { ...web, isPath: true }),
  'app.clientCertificate.passphrase': setting(text, '"${secrets.CERTIFICATE}"', 'Opens the key or the PKCS #12 file.', web),
  'app.ignoreHttpsErrors': setting(flag, 'true', 'Accepts any certificate, in the browser and in the requests that Reins sends.', web),
  'app.id': setting(filledText, 'org.example.shop', 'The bundle id or the package. Required.', device),
  bundleId: setting(filledText, 'org.example.shop', 'The flat name of `app.id`.', ios),
  package: setting(filledText, 'org.example.shop', 'The flat name of `app.id`.', android),
  'app.activity': setting(filledText, '.MainActivity', 'The activity to start, where a launcher shows several.', android),
  'app.path': setting(filledText, 'build/shop.apk', 'What to install.', { ...device, flat: 'appPath', isPath: true }),
  'app.build': setting(filledText, 'make app', 'The command that makes it when it is missing.', { ...device, flat: 'build' }),
  'app.reinstall': setting(oneOf(['clean', 'overwrite']), 'overwrite', '`clean` (the default) starts each scenario with no data; `overwrite` keeps it. Needs `app.path`.', device),
  'app.launch.env': setting(values, '{ SEED: small }', 'The environment on iOS; intent extras on Android.', { ...device, flat: 'launchEnv' }),
  'app.launch.args': setting(list(text), '[-demo]', 'Arguments of the launch.', { ...ios, flat: 'launchArgs' }),
  'app.launch.deeplink': setting(filledText, 'shop://cart', 'Opened after the launch.', device),
  'app.grantPermissions': setting(names, '[android.permission.CAMERA]', 'Granted before the launch.', { ...android, flat: 'grantPermissions' }),
  'runsOn.browser.kind': setting(browserShape.kind, '[chromium, firefox]', '`chromium` (any installed Chromium-based browser), `chrome`, `edge`, `firefox` or `webkit`. A list runs each scenario on each.', { ...web, flat: 'browser' }),
  'runsOn.browser.version': setting(versionRange, '">=120"', 'On another version, scenarios are skipped as not applicable.', web),
  'runsOn.browser.path': setting(filledText, 'tools/chrome', "The browser's executable.", { ...web, isPath: true }),
  'runsOn.browser.viewport': setting(browserShape.viewport, '1440x900', 'The size of the page (1280x720).', web),
  'runsOn.browser.emulate': setting(browserShape.emulate, 'iPhone 15', "A device by Playwright's name for it (`desktop`).", { ...web, flat: 'deviceMode' }),
  'runsOn.browser.locale': setting(browserShape.locale, 'ja-JP', 'The language (`en-US`).', web),
  'runsOn.browser.timezone': setting(browserShape.timezone, 'Asia/Tokyo', 'The time zone (`UTC`).', web),
  'runsOn.browser.colorScheme': setting(browserShape.colorScheme, 'dark', '`light` (the default) or `dark`.', web),
  'runsOn.browser.cpuSlowdown': setting(number((n) => n.min(1, 'must be 1 or more')), '4', "Slows the page's scripts by this factor. Needs a Chromium-based browser.", web),
  'runsOn.ios.kind': setting(oneOf(['simulator', 'device']), 'simulator', '`simulator` (the default) or `device`.', ios),
  'runsOn.ios.model': setting(oneOrMore(filledText), 'iPhone 17', "The Simulator's name. A list runs each scenario on each.", ios),
  'runsOn.ios.os': setting(versionRange, '">=18"', 'Each scenario runs once on each major version in it.', ios),
  'runsOn.ios.locale': setting(filledText, 'en_GB', 'The language (`en_US`).', { ...ios, flat: 'locale' }),
  'runsOn.android.avd': setting(oneOrMore(filledText), 'Pixel_9', 'The name of a running emulator. A list runs each scenario on each.', android),
  'runsOn.android.apiLevel': setting(versionRange, '">=33"', 'Each scenario runs once on each API level in it.', android),
  'driver.headless': setting(flag, 'false', 'Whether the browser is hidden (true).', { ...web, flat: 'headless' }),
  'driver.attach': setting(loopback, 'http://127.0.0.1:9222', 'The debugging address of your own Chrome or Edge. Reins opens a tab there, and erases nothing.', { ...web, flat: 'attach' }),
  'driver.nativeZ': setting(flag, 'true', 'Accepted, and unused.', { ...android, flat: 'nativeZ' }),
  'driver.uiautomator2': setting(flag, 'false', 'With false, nothing is installed on the device. Reins is then slower, and has no pinch, rotate, clipboard or text beyond ASCII.', android),
  'driver.appium.url': setting(filledText, 'http://localhost:4723', 'An Appium server, which then drives the device. It may hold `${secrets.*}`. Flat: `deviceProvider: { kind: appium, endpoint }`.', device),
  'driver.appium.capabilities': setting(jsonObject, '{ "appium:deviceName": Pixel 9 }', 'Added to those of each session.', device),
  'driver.runner.url': setting(address, 'http://localhost:8100', 'A WebDriverAgent that is running already. `kind: device` needs it.', ios),
  'driver.runner.testRunner': setting(filledText, 'Runner.xctestrun', 'A WebDriverAgent that is built already. Flat: under `xcuitest`.', { ...ios, isPath: true }),
  'driver.runner.build': setting(filledText, 'make runner', 'The command that makes it.', ios),
  'driver.runner.hostAddress': setting(filledText, '192.0.2.10', "This machine's address, at which an iPhone's app reports its requests.", ios),
  'services.server.cmd': setting(filledText, 'npm start', 'Starts the app, without a shell. Flat: under `launchServer`.'),
  'services.server.readyUrl': setting(address, 'http://localhost:3000/health', "Answers below 400 once the server is up (the app's address)."),
  'services.server.readyTimeout': setting(seconds, '60', 'Seconds to wait for that (30).'),
  'services.server.cwd': setting(filledText, 'web', "From the config's folder; with `--config`, from the working directory."),
  'services.server.env': setting(values, '{ PORT: 3000 }', 'More variables for it.'),
  'services.mailbox.kind': setting(oneOf(['http']), 'http', 'Flat: under `mailbox`.'),
  'services.mailbox.url': setting(filledText, 'http://localhost:8025/messages', 'Lists the mail as JSON on GET, for the `email` step.'),
  'services.mailbox.headers': setting(values, '{ x-api-key: "${secrets.MAIL}" }', 'Sent with that request.'),
  'services.mailbox.messages': setting(text, 'data.items', 'The dotted path to the list in the reply (its root).'),
  'services.mailbox.fields': setting(fields({ id: text.optional(), to: text.optional(), subject: text.optional(), body: text.optional(), receivedAt: text.optional() }), '{ body: text }', "The provider's names for `id`, `to`, `subject`, `body` and `receivedAt`."),
  'run.timeout': setting(seconds, '10', 'Seconds that an action, a wait or an assertion may wait (5).'),
  'run.scenarioTimeout': setting(seconds, '120', 'Seconds that a scenario may take (600).'),
  'run.secrets': setting(oneOrMore(text.regex(/^[A-Za-z_]\w*$/, 'must be the name of an environment variable')), '[SHOP_PASSWORD]', 'The environment variables that `${secrets.*}` may name.', { flat: 'secrets', accumulates: true }),
  'run.session': setting(signIn, '{ component: scenarios/components/sign-in.yaml, validWhen: { exists: { label: Sign out } } }', "The sign-in that every scenario starts from, unless it has its own `session` or is `signedOut`. The path of `component` starts from the config's folder. With `stay: true`, they start on the page where the sign-in ended.", web),
  'run.vars': setting(values, '{ customer: qa@example.com }', 'Values for `${vars.*}`.'),
  'run.exclude': setting(oneOrMore(filledText), '[destructive]', 'Tags that never run on this target.'),
  'run.network': setting(flag, 'false', 'Whether requests are logged and mocked (true).', { flat: 'network' }),
  'run.visualCompare': setting(oneOf(['exact', 'pixelmatch']), 'pixelmatch', 'How `visual` compares (`exact`).', { flat: 'visualCompare' }),
  'run.erase': setting(flag, 'true', "Before each scenario, wipes a Simulator, or an Android app's data. A web scenario always starts clean.", { flat: 'erase' }),
  'run.systemAlertHandling': setting(alertHandling, 'false', "How the system's prompts are answered.", { ...ios, flat: 'systemAlertHandling' }),
  'run.tipKitHandling': setting(flag, 'true', 'Dismisses TipKit tips.', { ...ios, flat: 'iosTipKitHandling' }),
  'hooks.setup': setting(hooksShape.setup, '[{ http: { method: POST, url: /api/reset } }]', "Runs before each scenario's own `setup`.", { flat: 'before' }),
  'hooks.cleanup': setting(hooksShape.cleanup, '[{ on: always, steps: [{ navigate: /logout }] }]', "Runs after each scenario's own `cleanup`.", { flat: 'after' }),
  'hooks.interrupts': setting(hooksShape.interrupts, '[{ condition: { exists: { label: Accept } }, steps: [{ tap: { label: Accept } }] }]', "Checked before each scenario's own `interrupts`.", { flat: 'interrupts' }),
  setup: setting(filledText, 'open-shop.yaml', "The default prelude, from each scenario file's directory."),
  'evidence.keep': setting(oneOf(['all', 'failures']), 'failures', 'Whose pictures and trees are kept (`all`).'),
  'evidence.capture': setting(captureTokens, '[video]', 'More evidence to keep for every step.', { flat: 'capture' }),
  'evidence.redact.labels': setting(redactShape.labels, '[Card number]', 'Masks the value of elements with these labels. Flat: under `redact`.', { accumulates: true }),
  'evidence.redact.headers': setting(redactShape.headers, '[x-session]', 'Masks these headers too.', { accumulates: true }),
  'evidence.redact.fields': setting(redactShape.fields, '[iban]', 'Masks what follows these names in URLs, bodies and logs.', { accumulates: true }),
  'evidence.redact.unmaskHeaders': setting(redactShape.unmaskHeaders, '[cookie]', 'Frees headers that are masked by default.', { accumulates: true }),
  'evidence.redact.unmaskFields': setting(redactShape.unmaskFields, '[token]', "Frees what follows these names, where they are no credential's.", { accumulates: true }),
  'evidence.redact.unmaskDownloads': setting(flag, 'true', 'Keeps downloads that are not text, which cannot be masked.'),
  'evidence.redact.unmaskSecureFields': setting(flag, 'true', 'Frees the values of password fields.'),
  'evidence.redact.unmaskCredentialNames': setting(flag, 'true', 'Frees the values of fields that are named as credentials.'),
  'paths.scenarios': folder('scenarios', 'What `reins run` runs (`scenarios`).'),
  'paths.baselines': folder('baselines', 'For `visual` (`baselines` beside the scenario).'),
  'paths.schemas': folder('schemas', 'For `responseSchema` (`schemas` beside the scenario).'),
  'paths.goldens': folder('goldens', 'For `golden` (`goldens` beside the scenario).'),
  'api.url': setting(either((value) => String(value).startsWith('/'), filledText, address), 'http://localhost:3000/api', "What an operation's path, or a relative `url`, is added to. It may be a path on the app's origin. An `api` target needs it."),
  requires: setting(oneOrMore(filledText), '[ios18, vpn]', 'What a worker of a team server must offer, to be given its scenarios.', { accumulates: true }),
  plugins: setting(oneOrMore(filledText), '[./kafka.js]', "Modules that are trusted to run, from the config's folder."),
  hosts: setting(oneOrMore(host), '[login.example.com]', "Where steps, a model or a crawl may go, besides the config's own hosts. `local` stands for loopback, and `any` lifts the limit for steps."),
  ai: setting(jsonObject, '{ provider: anthropic, budget: { turns: 20 } }', 'The model and its budget. Only the commands that call a model read it.'),
  'crawl.avoid': setting(list(selector), '[{ label: Delete account }]', 'What `reins crawl` leaves alone.'),
  'crawl.values': setting(values, '{ Email: qa@example.com }', "What it types into a field, by the field's id or label."),
  notify: setting(notifySchema, '[]', 'Replaces the top-level `notify`.'),
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]?: z.output<(typeof SETTINGS)[Name]['schema']> };

export const SETTING_LIST = Object.entries(SETTINGS) as [SettingName, Setting][];

/** The names that stand directly under a flat target, for a setting or a group of them. */
export const FLAT_NAMES = new Map<string, string>([
  ...SETTING_LIST.flatMap(([name, { flat }]) => (flat ? [[flat, name] as const] : [])),
  ['alertHandling', 'run.systemAlertHandling'],
  ['dismissAlerts', 'run.systemAlertHandling'],
  ['xcuitest', 'driver.runner'],
  ['launchServer', 'services.server'],
  ['mailbox', 'services.mailbox'],
  ['redact', 'evidence.redact'],
]);

export const OTHER_SPELLINGS = new Map<string, string>([
  ['subject', 'app'],
  ['evidence.secrets', 'run.secrets'],
  ['runsOn.browser.engine', 'runsOn.browser.kind'],
  ['runsOn.emulate', 'runsOn.browser.emulate'],
  ['driver.runner.deviceType', 'runsOn.ios.kind'],
  ...SETTING_LIST.filter(([name]) => /^runsOn\.(ios|android)\./.test(name)).map(
    ([name]) => [name.replace(/\.\w+\./, '.'), name] as const,
  ),
]);

/** Other tools' configs have these. They load, and change nothing. */
// prettier-ignore
export const IGNORED = [
  'deeplinkScheme', 'cloudBatch', 'cloudBatchBudget', 'device', 'services.server.port',
  'services.server.dockerImage', 'services.server.dockerfile',
];

const NO_MOCK_SERVER =
  "Reins starts no mock server, so the app would reach the real services. Use a scenario's `mocks`, or start it from services.server.cmd, and remove this key.";

/** Other tools' configs have these too, but without them a test would mean something else. */
export const REFUSED = new Map([
  ['mockServer', NO_MOCK_SERVER],
  ['services.mockServer', NO_MOCK_SERVER],
]);
