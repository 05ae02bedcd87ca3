// Editors of queries, text, rules and flows.
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { json, scripts, styled } from '../../hosts/markup.ts';
import { FORGET, PACKAGES, page, read, routes } from './routes.ts';

const altair = (release) =>
  page(
    'Queries',
    `<base href=/${release}/build/dist/>${FORGET}${styled('styles.css')}
    <script>indexedDB.databases().then((all) => all.forEach(({ name }) => indexedDB.deleteDatabase(name)))</script>
    <body><app-root></app-root>${scripts('runtime.js', 'polyfills.js', 'main.js')}
    <script>AltairGraphQL.init({ initialQuery: '{ teas { name } }' })</script>`,
  );

const NOTE = '# Brewing notes\n\nSteep **Sencha** for one minute.\n\n- Warm the pot\n- Pour it all';

/** Neither release's package holds a build with its dependencies inside. */
const toastBundle = (release) =>
  buildSync({
    stdin: {
      contents: `import Editor from '${release}'; window.Editor = Editor`,
      resolveDir: PACKAGES,
    },
    nodePaths: [PACKAGES],
    absWorkingDir: join(PACKAGES, '..'),
    bundle: true,
    write: false,
  }).outputFiles[0].text;

const toastEditor = (release) =>
  page(
    'Notes',
    `${release === 'toast-editor-2' ? styled('/codemirror/lib/codemirror.css') : ''}
    ${styled('dist/toastui-editor.css')}<div id=note></div>${scripts('bundle.js')}
    <script>new Editor({ el: note, height: '500px', previewStyle: 'vertical', usageStatistics: false,
      initialValue: ${json(NOTE)} })</script>`,
  );

const RULES = [
  ['"green"', '&lt; 100', '2.5'],
  ['"green"', '&gt;= 100', '0'],
  ['"black"', '&lt; 250', '3.5'],
  ['"oolong"', '-', '4'],
];

const input = (label, type) => `<input id="${label}" label="${label}">
  <inputExpression id="${label}Value" typeRef="${type}"><text>${label.toLowerCase()}</text></inputExpression></input>`;

const rule = ([kind, grams, price], at) => `<rule id="rule${at}">
  <inputEntry id="kind${at}"><text>${kind}</text></inputEntry>
  <inputEntry id="grams${at}"><text>${grams}</text></inputEntry>
  <outputEntry id="price${at}"><text>${price}</text></outputEntry></rule>`;

/** The newer release reads only the newer standard. */
function decisionTable(release) {
  const standard =
    release === 'dmn-7'
      ? 'http://www.omg.org/spec/DMN/20151101/dmn.xsd'
      : 'https://www.omg.org/spec/DMN/20191111/MODEL/';
  const xml = `<definitions xmlns="${standard}" id="shop" name="Shop" namespace="tea">
    <decision id="postage" name="Postage"><decisionTable id="table">${input('Kind', 'string')}${input('Grams', 'integer')}
    <output id="price" label="Price" name="price" typeRef="double"/>${RULES.map(rule).join('')}
    </decisionTable></decision></definitions>`;
  const sheets = ['shared', 'decision-table', 'decision-table-controls'];
  return page(
    'Postage',
    `${styled('dist/assets/dmn-font/css/dmn.css', ...sheets.map((name) => `dist/assets/dmn-js-${name}.css`))}
    <div id=rules style="height:600px"></div>${scripts('dist/dmn-modeler.production.min.js')}
    <script>const modeler = new DmnJS({ container: '#rules' });
      const openTable = () => modeler.open(modeler.getViews().find(({ type }) => type === 'decisionTable'));
      ${release === 'dmn-7' ? `modeler.importXML(${json(xml)}, openTable)` : `modeler.importXML(${json(xml)}).then(openTable)`}</script>`,
  );
}

const NODE_TYPES = { order: 'input', weigh: 'function', price: 'function', ship: 'output' };

const NODES_HTML = `<!-- --- [red-module:tea/shop] --- -->
  <script>for (const [type, category] of Object.entries(${json(NODE_TYPES)}))
    RED.nodes.registerType(type, { category, color: '#c7e9c0', defaults: { name: { value: '' } },
      inputs: 1, outputs: 1, label() { return this.name } })</script>`;

const NODE_SETS = [
  {
    id: 'tea/shop',
    name: 'shop',
    module: 'tea',
    version: '1.0.0',
    enabled: true,
    types: Object.keys(NODE_TYPES),
  },
];

const FLOWS = [
  ...['Orders', 'Stock', 'Returns'].map((label) => ({ id: label, type: 'tab', label })),
  { id: 'a', z: 'Orders', type: 'order', name: 'New order', x: 140, y: 80, wires: [['b']] },
  { id: 'b', z: 'Orders', type: 'ship', name: 'Send parcel', x: 360, y: 80, wires: [[]] },
];

const wantsHtml = ({ headers }) => headers.accept.includes('text/html');

// With no socket to its runtime, the editor would cover itself with a warning after some seconds.
const nodeRed = page(
  'Flows',
  `${FORGET}<script>WebSocket = class { send() {} }</script>
  ${styled('vendor/jquery/css/base/jquery-ui.min.css', 'vendor/font-awesome/css/font-awesome.min.css', 'red/style.min.css')}
  <body spellcheck=false><div id=red-ui-editor></div>
  ${scripts('vendor/vendor.js', 'vendor/ace/ace.js', 'vendor/ace/ext-language_tools.js', 'red/red.min.js', 'red/main.min.js')}`,
);

const catalogue = (name) => [
  `public/locales/${name}`,
  (release) => JSON.parse(read(release, `locales/en-US/${name}.json`)),
];

export const EDITORS = [
  ...routes(['altair-2', 'altair-5'], { queries: altair }),
  ...routes(['toast-editor-2', 'toast-editor-3'], { notes: toastEditor, 'bundle.js': toastBundle }),
  ...routes(['dmn-7', 'dmn-17'], { postage: decisionTable }),
  ...routes(['node-red-1', 'node-red-4'], {
    'public/': nodeRed,
    ...Object.fromEntries(['editor', 'infotips', 'jsonata'].map(catalogue)),
    'public/locales/node-red': {},
    'public/theme': { header: { title: 'Node-RED' } },
    'public/settings': (release) => ({
      version: JSON.parse(read(release, 'package.json')).version,
      httpNodeRoot: '/',
      context: { default: 'memory', stores: ['memory'] },
      libraries: [],
      telemetryEnabled: false,
      codeEditor: { lib: 'ace' },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    }),
    // Tips are drawn at random.
    'public/settings/user': { editor: { view: { 'view-show-tips': false } } },
    'public/plugins': (_, request) => (wantsHtml(request) ? '' : []),
    'public/plugins/messages': {},
    'public/nodes': (_, request) => (wantsHtml(request) ? NODES_HTML : NODE_SETS),
    'public/nodes/messages': {},
    'public/icons': {},
    'public/flows': { rev: '1', flows: FLOWS },
  }),
];
