import { test } from '../e2e/fixtures/index.ts';
import { expectVerifiedAndRepeatable, personAt } from './flows.ts';
import { installApps, startNodeRed } from './third-party-apps.ts';

test.beforeAll(installApps);

const inPalette = (type) => `css: '[data-palette-type="${type}"]'`;
const node = (label) => `{ css: .red-ui-flow-node-group, text: ${label} }`;
const port = (side, label) =>
  `{ css: .red-ui-flow-port-${side} .red-ui-flow-port, within: ${node(label)} }`;

async function opened(studio, app) {
  await studio.launch();
  const project = await studio.record(app.url);
  const me = personAt(studio);
  const done = async () => {
    await me.click('css: "#node-dialog-ok"');
    await me.sees('css: "#node-dialog-ok"', 0);
  };
  const deploy = async () => {
    await me.click('css: "#red-ui-header-button-deploy"');
    await me.sees('text: Successfully deployed');
  };
  const wire = (from, to) => me.drag(port('output', from), port('input', to));
  const search = async (name) => {
    await me.click('css: "#red-ui-palette-search input"');
    await me.press('ControlOrMeta+A');
    await me.keys(name);
    await me.sees(inPalette('inject'), 0);
  };
  return { project, me, done, deploy, wire, search };
}

/** The deployed nodes, each with the types of those that it is wired to. */
async function deployed({ url }) {
  const nodes = await (await fetch(`${url}flows`)).json();
  const typeOf = (id) => nodes.find((one) => one.id === id).type;
  return nodes.map((one) => ({ ...one, to: one.wires?.flat().map(typeOf).join() }));
}

test('Node-RED: two nodes are wired, set up and deployed', async ({ studio, folder }) => {
  await using app = await startNodeRed(folder);
  const { project, me, done, deploy, wire } = await opened(studio, app);

  await me.drag(inPalette('inject'), { x: 420, y: 220 });
  await me.drag(inPalette('debug'), { x: 720, y: 220 });
  await wire('timestamp', 'debug 1');
  await me.doubleClick(node('timestamp'));
  await me.type('css: "#node-input-name"', 'Kettle');
  await me.click('{ css: .red-ui-typedInput-type-select, index: 1 }');
  await me.click('css: ".red-ui-typedInput-options a[value=str]"');
  await me.type('css: ".red-ui-typedInput-input:focus"', 'boiling');
  await done();
  await me.doubleClick(node('debug 1'));
  await me.click('css: "#node-input-tostatus"');
  await me.click('css: "#node-input-console"');
  await done();
  await deploy();
  await me.click('{ css: .red-ui-flow-node-button-button, index: 0 }');
  await me.sees('{ css: .red-ui-flow-node-status-label, text: boiling }');

  await expectVerifiedAndRepeatable(studio, project, {
    reset: app.reset,
    async outcome() {
      const [, inject = {}, debug = {}] = await deployed(app);
      return [inject.name, inject.payload, inject.to, debug.tostatus, debug.console];
    },
    expected: () => ['Kettle', 'boiling', 'debug', true, true],
  });
});

test('Node-RED: an endpoint is built, with code from the editor', async ({ studio, folder }) => {
  await using app = await startNodeRed(folder);
  const { project, me, done, deploy, wire, search } = await opened(studio, app);

  await search('function');
  await me.drag(inPalette('function'), { x: 560, y: 300 });
  await search('http');
  await me.drag(inPalette('http response'), { x: 760, y: 400 });
  await me.drag(inPalette('http in'), { x: 380, y: 200 });
  await me.doubleClick('{ css: .red-ui-flow-node-group, index: 2 }');
  await me.choose('css: "#node-input-method"', 'PUT');
  await me.type('css: "#node-input-url"', '/tea');
  await done();
  await me.doubleClick(node('function 1'));
  await me.click('{ css: "#node-input-func-editor .view-line", index: 0 }');
  await me.press('ControlOrMeta+A');
  await me.keys('msg.payload = "cups: " + 6 * 7;\nreturn msg;');
  await done();
  await wire('/tea', 'function 1');
  await wire('function 1', 'http');
  await deploy();

  await expectVerifiedAndRepeatable(studio, project, {
    reset: app.reset,
    outcome: async () => (await fetch(`${app.url}tea`, { method: 'PUT' })).text(),
    expected: () => 'cups: 42',
  });
});

test('Node-RED: a new tab is named, and nodes are added and deleted by menu', async ({
  studio,
  folder,
}) => {
  await using app = await startNodeRed(folder);
  const { project, me, done, deploy, search } = await opened(studio, app);
  const inMenu = (label) =>
    `{ css: "#red-ui-workspace-context-menu .red-ui-menu-label", text: ${label} }`;

  await me.click('{ role: link, label: Add flow }');
  await me.doubleClick('{ css: a.red-ui-tab-label, text: Flow 2 }');
  await me.click('css: "#node-input-name"');
  await me.press('ControlOrMeta+A');
  await me.keys('Kitchen');
  await done();
  await search('comment');
  await me.drag(inPalette('comment'), { x: 420, y: 160 });
  await me.rightClick({ x: 500, y: 260 });
  await me.hover(inMenu('Insert'));
  await me.click(
    '{ css: "#red-ui-workspace-context-menu .red-ui-menu-dropdown-submenu li a", index: 0 }',
  );
  await me.type('css: "#red-ui-type-search-input"', 'delay');
  await me.sees('{ css: .red-ui-type-search .red-ui-search-result, text: inject }', 0);
  await me.press('Enter');
  await me.sees(node('delay'));
  // The new node has begun a wire.
  await me.press('Escape');
  await me.doubleClick(node('delay'));
  await me.click('css: "#node-input-timeout"');
  await me.press('ControlOrMeta+A');
  await me.keys('12');
  await me.choose('css: "#node-input-timeoutUnits"', 'Minutes');
  await done();
  await me.click(node('comment'));
  await me.press('Delete');
  await me.sees(node('comment'), 0);
  await deploy();

  await expectVerifiedAndRepeatable(studio, project, {
    reset: app.reset,
    outcome: async () =>
      (await deployed(app)).map(
        (one) => one.label ?? `${one.type} ${one.timeout} ${one.timeoutUnits}`,
      ),
    expected: () => ['Flow 1', 'Kitchen', 'delay 12 minutes'],
  });
});
