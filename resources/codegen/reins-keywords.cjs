// The extension of the Browser library behind ReinsKeywords.py. It hands each keyword to the
// engine, which works in the library's own browser. `reins codegen` writes this file.
const { AsyncLocalStorage } = process.getBuiltinModule('node:async_hooks');
const { readFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { join } = process.getBuiltinModule('node:path');
const { pathToFileURL } = process.getBuiltinModule('node:url');
const { compileFunction } = process.getBuiltinModule('node:vm');

/**
 * @typedef {any} Data What comes from Robot as JSON, or from the engine.
 * @typedef {{ reply(reply: object): void, resume?(fault: string | null): void }} Call
 *   A keyword under way. It is put aside while Robot does what it has asked for.
 */

// The engine must use the Playwright that the Browser library has loaded.
const library = pathToFileURL(require.main?.filename ?? __filename).href;
const loaded = { exports: /** @type {Data} */ ({}) };
const source = readFileSync(join(__dirname, 'reins-engine.cjs'), 'utf8');
compileFunction(source, ['module', 'require', 'importUrl'])(
  loaded,
  createRequire(library),
  library,
);
const engine = loaded.exports;

/** @type {Map<string, Call>} */
const calls = new Map();
/** @type {import('node:async_hooks').AsyncLocalStorage<Call>} */
const currentCall = new AsyncLocalStorage();
/** @type {Data} */
let test;
/** @type {Data[]} Whose steps come next is last. */
let apps = [];
/** @type {Data[]} */
let contexts = [];
/** @type {string[]} */
const warnings = [];
/** @type {Data} */
let shown;

/** @param {object} request */
function ask(request) {
  const call = /** @type {Call} */ (currentCall.getStore());
  return new Promise((resolve, reject) => {
    call.resume = (fault) => (fault === null ? resolve(null) : reject(new Error(fault)));
    call.reply({ request });
  });
}

/**
 * The browser, with contexts that the library knows as its own.
 * @param {Data} browser
 */
function lent(browser) {
  const { newContext } = Object.getPrototypeOf(browser);
  /** @param {object} options */
  const throughRobot = async (options) => {
    // `New Context` would write credentials to the log, and takes a signed-in state only as a file.
    browser.newContext = async () =>
      contexts.at(contexts.push(await newContext.call(browser, options)) - 1);
    await ask({ kind: 'newContext' }).finally(() => delete browser.newContext);
    return contexts.at(-1);
  };
  return Object.create(browser, { newContext: { value: throughRobot } });
}

/**
 * Turns the name of a keyword into steps that the engine can call.
 * @param {Data} entry
 */
function withSteps(entry) {
  if (!entry) return entry;
  /** @type {(app: Data, params?: object) => Promise<unknown>} */
  const steps = (app, params = {}) => {
    const outer = apps;
    apps = [app];
    const request = { kind: 'run', keyword: entry.steps, values: Object.values(params) };
    return ask(request).finally(() => (apps = outer));
  };
  // Tests share a sign-in of the same name.
  return { ...entry, steps: Object.defineProperty(steps, 'name', { value: entry.steps }) };
}

/** @param {Data} person */
const withSignIn = (person) => ({ ...person, signIn: withSteps(person.signIn) });

/** @param {string} [target] */
function appOf(target) {
  const app = apps.at(-1);
  if (!app) throw new Error('The app is not open. Start the test with `Open The App`.');
  return target === undefined ? app : app.as(target);
}

/**
 * Keeps the library's own keywords on the page that the steps act on.
 * @param {Data} app
 */
async function show({ page }) {
  if (!page || page === shown) return;
  shown = page;
  await ask({ kind: 'show', context: contexts.indexOf(page.context()), url: page.url() });
}

/** @type {Record<string, (order: Data, browser: Data) => unknown>} */
const ORDERS = {
  prepare({ settings: { url, secrets = [], ...settings }, cwd }, browser) {
    process.chdir(cwd);
    [apps, contexts] = [[], []];
    test = new engine.ExportedTest({
      browser: lent(browser),
      browserName: 'chromium',
      baseURL: url,
      // Without it, the viewport and the locale would be left to Playwright's config.
      settings: { browser: {}, ...settings },
      updates: 'none',
      step: (/** @type {string} */ _title, /** @type {() => unknown} */ work) => work(),
      warn: (/** @type {string} */ text) => warnings.push(text),
    });
    // Robot reads them by itself, and the engine must know what to mask.
    for (const name of secrets) if (process.env[name]) test.secret(name);
  },
  async open({ start: { targets = {}, interrupts, cleanup, ...own } }) {
    const app = await test.open({
      ...withSignIn(own),
      targets: Object.fromEntries(
        Object.entries(targets).map(([name, person]) => [name, withSignIn(person)]),
      ),
      interrupts: interrupts?.map(withSteps),
      cleanup: cleanup?.map(withSteps),
    });
    apps = [app];
    await show(app);
  },
  async step({ action, args, options: { target, ...options } }) {
    const app = appOf(target);
    try {
      return await app[action](args, options);
    } finally {
      await show(app);
    }
  },
  async idsOf({ sel, options: { target, ...options } }) {
    const [ids, as] = [/** @type {string[]} */ ([]), 'id of a match'];
    await appOf(target).forEach({ sel, as }, () => ids.push(test.variable(as)), options);
    return ids;
  },
  actAs: ({ target }) => void apps.push(appOf(target)),
  stopActing: () => void apps.pop(),
  variable: ({ name }) => test.variable(name),
  store: ({ name, value }) => test.store(name, value),
  later: ({ token }) => engine.later(token),
  escaped: ({ text, syntax }) => engine.escaped(text, syntax),
  close: ({ hasPassed }) => test.end(hasPassed),
};

/**
 * The Browser library fills in `browser`.
 * @param {string} id
 * @param {Data} order
 * @param {Data} browser
 */
function reinsCall(id, order, browser) {
  return new Promise((reply) => {
    const waiting = calls.get(id);
    if (waiting) return Object.assign(waiting, { reply }).resume?.(order.fault);
    const call = { reply };
    calls.set(id, call);
    void currentCall
      .run(call, async () => ({ value: (await ORDERS[order.kind]?.(order, browser)) ?? null }))
      .catch((error) => ({ fault: error.message }))
      .then((outcome) => {
        calls.delete(id);
        call.reply({ ...outcome, warnings: warnings.splice(0) });
      });
  });
}

exports.reinsCall = reinsCall;
