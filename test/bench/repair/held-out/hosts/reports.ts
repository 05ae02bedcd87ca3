// Reports of test runs.
import { json, scripts, styled } from '../../hosts/markup.ts';
import { page, read, routes } from './routes.ts';

const SUITES = {
  Basket: {
    'adds a tea': 'passed',
    'sums the grams': 'failed',
    'applies a voucher': 'pending',
    'removes a line': 'passed',
  },
  Checkout: { 'asks for a city': 'passed', 'keeps the note': 'passed', 'takes a card': 'failed' },
  Account: { 'signs in': 'passed', 'lists past orders': 'passed' },
};
const FAILURE = 'Expected 350 to be 300';
const START = '2024-03-15T10:00:00.000Z';

function mochaSuite(title, states, suites = []) {
  const tests = Object.entries(states).map(([name, state], at) => ({
    title: name,
    fullTitle: `${title} ${name}`,
    uuid: name.replaceAll(' ', '-'),
    duration: state === 'pending' ? 0 : 12 * (at + 1),
    speed: 'fast',
    state,
    pass: state === 'passed',
    fail: state === 'failed',
    pending: state === 'pending',
    skipped: false,
    code: 'expect(grams).to.equal(300);',
    err: state === 'failed' ? { name: 'AssertionError', message: FAILURE } : {},
  }));
  const [passes, failures, pending] = ['passed', 'failed', 'pending'].map((wanted) =>
    tests.filter(({ state }) => state === wanted).map(({ uuid }) => uuid),
  );
  const root = title === '';
  return {
    ...{ title, tests, suites, passes, failures, pending, root, rootEmpty: root },
    ...{ skipped: [], beforeHooks: [], afterHooks: [] },
    uuid: `suite-${title}`,
    file: root ? '' : `/test/${title.toLowerCase()}.js`,
    duration: tests.reduce((sum, { duration }) => sum + duration, 0),
    // The older release reads these in place of the lists.
    ...{ hasSuites: root, hasTests: !root, totalTests: tests.length, totalSkipped: 0 },
    ...{ hasPasses: passes.length > 0, totalPasses: passes.length },
    ...{ hasFailures: failures.length > 0, totalFailures: failures.length },
    ...{ hasPending: pending.length > 0, totalPending: pending.length },
  };
}

function mochawesome(release) {
  const suites = Object.entries(SUITES).map(([title, states]) => mochaSuite(title, states));
  const root = mochaSuite('', {}, suites);
  const stats = {
    ...{ suites: 3, tests: 9, testsRegistered: 9, passes: 6, failures: 2, pending: 1, skipped: 0 },
    ...{ start: START, end: START, duration: 192, passPercent: 75, pendingPercent: 11.1, other: 0 },
  };
  const config = { reportTitle: 'Tea shop', enableCode: true, useInlineAssets: false };
  const shown = { showPassed: true, showFailed: true, showPending: true, showHooks: 'failed' };
  const folder = release === 'mochawesome-2' ? 'dist/assets/external' : 'dist';
  return page(
    'Report',
    `${styled(`${folder}/app.css`)}<body data-raw='${json({ stats, suites: root, results: [root] })}'
    data-config='${json({ ...config, ...shown })}'><div id=report></div>${scripts(`${folder}/app.js`)}`,
  );
}

/**
 * With a failure, the report opens on its list of failures.
 * A stopped clock gives every build the same run times.
 */
const jasmine = (expected) => (release) => {
  const boot = release === 'jasmine-2' ? ['boot.js'] : ['boot0.js', 'boot1.js'];
  const files = ['jasmine.js', 'jasmine-html.js', ...boot];
  return page(
    'Specs',
    `${styled('lib/jasmine-core/jasmine.css')}<body>
    <script>const clocks = [Date, performance.now]; performance.now = () => 1;
      Date = class extends Date { getTime() { return 1 } static now() { return 1 } }</script>
    ${scripts(...files.map((file) => `lib/jasmine-core/${file}`))}
    <script>for (const [suite, states] of Object.entries(${json(SUITES)}))
      describe(suite, () => {
        for (const [name, state] of Object.entries(states))
          (state === 'pending' ? xit : it)(name, () => expect(350).toBe(state === 'failed' ? ${expected} : 350));
      });
      jasmine.getEnv().addReporter({ jasmineDone: () => void setTimeout(() => ([Date, performance.now] = clocks)) })</script>`,
  );
};

const STEPS = ['Given ', 'When ', 'Then '];

function featureMessages([name, states]) {
  const uri = `features/${name.toLowerCase()}.feature`;
  const time = { seconds: Date.parse(START) / 1000, nanos: 0 };
  const scenarios = Object.keys(states).map((title, at) => ({
    ...{ id: title, name: title, keyword: 'Scenario', description: '', examples: [] },
    location: { line: 5 * at + 3 },
    tags: at === 0 ? [{ id: `${title} tag`, name: '@smoke', location: { line: 2 } }] : [],
    steps: ['the shop is open', `a customer ${title}`, 'the page says so'].map((text, step) => ({
      ...{ id: `${title} ${step}`, text, keyword: STEPS[step] },
      location: { line: 5 * at + 4 + step },
    })),
  }));
  const feature = {
    ...{ name, keyword: 'Feature', language: 'en', description: '', tags: [] },
    location: { line: 1 },
    children: scenarios.map((scenario) => ({ scenario })),
  };
  const run = ({ id, steps, tags }) => {
    const testCaseStartedId = `run ${id}`;
    const pickle = {
      ...{ id: `pickle ${id}`, uri, name: id, language: 'en', astNodeIds: [id] },
      tags: tags.map((tag) => ({ name: tag.name, astNodeId: tag.id })),
      steps: steps.map(({ id, text }) => ({ id: `pickle ${id}`, text, astNodeIds: [id] })),
    };
    const testSteps = steps.map(({ id }) => ({
      ...{ id: `test ${id}`, pickleStepId: `pickle ${id}`, stepDefinitionIds: [] },
      stepMatchArgumentsLists: [{ stepMatchArguments: [] }],
    }));
    const results = testSteps.flatMap(({ id: testStepId }, at) => {
      const status = at === 2 ? states[id].toUpperCase() : 'PASSED';
      const message = status === 'FAILED' ? FAILURE : undefined;
      const testStepResult = { status, message, duration: { seconds: 0, nanos: 0 } };
      return [
        { testStepStarted: { testCaseStartedId, testStepId, timestamp: time } },
        { testStepFinished: { testCaseStartedId, testStepId, testStepResult, timestamp: time } },
      ];
    });
    const testCaseId = `case ${id}`;
    return [
      { pickle },
      { testCase: { id: testCaseId, pickleId: pickle.id, testSteps } },
      { testCaseStarted: { id: testCaseStartedId, testCaseId, attempt: 0, timestamp: time } },
      ...results,
      { testCaseFinished: { testCaseStartedId, timestamp: time, willBeRetried: false } },
    ];
  };
  const source = { uri, data: '', mediaType: 'text/x.cucumber.gherkin+plain' };
  return [
    { source },
    { gherkinDocument: { uri, feature, comments: [] } },
    ...scenarios.flatMap(run),
  ];
}

function cucumber(release) {
  const timestamp = { seconds: Date.parse(START) / 1000, nanos: 0 };
  const meta = {
    protocolVersion: '15.0.0',
    implementation: { name: 'cucumber-js', version: '7.0.0' },
    runtime: { name: 'node.js', version: '20.0.0' },
    os: { name: 'linux', version: '6.1' },
    cpu: { name: 'x64' },
  };
  const messages = [
    { meta },
    { testRunStarted: { timestamp } },
    ...Object.entries(SUITES).flatMap(featureMessages),
    { testRunFinished: { timestamp, success: false } },
  ];
  const css = release === 'cucumber-13' ? 'cucumber-react.css' : 'main.css';
  return page(
    'Features',
    `<style>${read(release, 'dist', css)}</style><div id=content></div>
    <script>CUCUMBER_MESSAGES = ${json(messages)}</script>${scripts('dist/main.js')}`,
  );
}

export const REPORTS = [
  ...routes(['mochawesome-2', 'mochawesome-6'], { report: mochawesome }),
  ...routes(['jasmine-2', 'jasmine-6'], { specs: jasmine(350), failures: jasmine(300) }),
  ...routes(['cucumber-13', 'cucumber-21'], { features: cucumber }),
];
