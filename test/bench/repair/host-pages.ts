import { DATA_PAGES } from './hosts/data-pages.ts';
import { FORM_PAGES } from './hosts/form-pages.ts';
import { json, scripts, styled } from './hosts/markup.ts';
import { TOOL_PAGES } from './hosts/tool-pages.ts';

const ORDER = {
  customer: { name: 'Corner cafe', city: 'Leeds', member: true },
  lines: [
    { tea: 'Sencha', grams: 100 },
    { tea: 'Assam', grams: 250 },
  ],
  note: null,
};

const ORDER_SCHEMA = {
  title: 'Order',
  type: 'object',
  properties: {
    name: { title: 'Customer', type: 'string', description: 'As printed on the parcel' },
    delivery: { title: 'Delivery', type: 'string', enum: ['post', 'courier'] },
    gift: { title: 'Gift wrap', type: 'boolean', format: 'checkbox' },
    lines: {
      title: 'Lines',
      type: 'array',
      items: {
        title: 'Line',
        type: 'object',
        properties: { tea: { type: 'string' }, grams: { type: 'integer' } },
      },
    },
  },
};
const FILLED_ORDER = { name: 'Corner cafe', delivery: 'post', gift: true, lines: ORDER.lines };

const NOTE = '<h2>Brewing notes</h2><p>Steep Sencha for one minute.</p><p>Assam takes four.</p>';

const TASTINGS = [
  { title: 'Sencha tasting', start: '2024-03-05T10:00' },
  { title: 'Stocktaking', start: '2024-03-12', end: '2024-03-14' },
  { title: 'Assam delivery', start: '2024-03-21T08:30' },
];

const TEA_TESTS = `
  QUnit.config.reorder = false;
  QUnit.module('basket');
  QUnit.test('adds a tea', (assert) => assert.equal(1 + 1, 2));
  QUnit.test('sums the grams', (assert) => assert.equal(100 + 250, 300, 'total weight'));
  QUnit.skip('applies a voucher');
  QUnit.module('checkout');
  QUnit.test('asks for a city', (assert) => assert.ok('Leeds'));
  QUnit.test('keeps the note', (assert) => assert.strictEqual(null, null));`;

const sunButtons = (blockStyle) => [
  ['undo', 'redo'],
  ['font', 'fontSize', blockStyle],
  ['bold', 'underline', 'italic', 'subscript', 'superscript', 'removeFormat'],
  ['fontColor', 'outdent', 'indent', 'align', 'list', 'lineHeight'],
  ['table', 'link', 'image', 'video'],
  ['fullScreen', 'showBlocks', 'codeView', 'preview', 'print'],
];

const jodit = (folder) => `${styled(`${folder}/jodit.min.css`)}<textarea id=note>${NOTE}</textarea>
  ${scripts(`${folder}/jodit.min.js`)}<script>Jodit.make('#note', { height: 400 })</script>`;

const sunEditor = (css, options) => `${styled(css)}<textarea id=note>${NOTE}</textarea>
  ${scripts('dist/suneditor.min.js')}
  <script>SUNEDITOR.create(note, { width: '100%', height: '300px', value: note.value, ${options} })</script>`;

/**
 * Pages that mount the apps published as widgets, by the last part of their path.
 * Two releases share a page, unless their files or options differ. Then the pages differ in those alone.
 */
export const HOST_PAGES = {
  ...DATA_PAGES,
  ...FORM_PAGES,
  ...TOOL_PAGES,
  editor: `<link rel=stylesheet href=dist/jsoneditor.css><div id=editor style="height:600px"></div>
    <script src=dist/jsoneditor.js></script>
    <script>new JSONEditor(editor, { modes: ['tree', 'text'] }, ${JSON.stringify(ORDER)}).expandAll()</script>`,
  docs: `<link rel=stylesheet href=swagger-ui.css><div id=docs></div>
    <script src=swagger-ui-bundle.js></script><script src=swagger-ui-standalone-preset.js></script>
    <script>SwaggerUIBundle({ url: '/tea-api.json', dom_id: '#docs', validatorUrl: null, docExpansion: 'full',
      presets: [SwaggerUIBundle.presets.apis, SwaggerUIStandalonePreset], layout: 'StandaloneLayout' })</script>`,
  'jodit-3': jodit('build'),
  'jodit-4': jodit('es2021'),
  'suneditor-2': sunEditor(
    'dist/css/suneditor.min.css',
    `buttonList: ${json(sunButtons('formatBlock'))}`,
  ),
  'suneditor-3': sunEditor(
    'dist/suneditor.min.css',
    `plugins: SUNEDITOR.plugins, buttonList: ${json(sunButtons('blockStyle'))}`,
  ),
  tinymce: `<textarea id=note>${NOTE}</textarea>${scripts('tinymce.min.js')}
    <script>tinymce.init({ selector: '#note', height: 400, plugins: 'lists link image table code',
      toolbar: 'undo redo | bold italic underline | alignleft aligncenter alignright alignjustify | bullist numlist outdent indent | link image table code' })</script>`,
  graphiql: `${styled('graphiql.min.css')}<body style="margin:0"><div id=ide style="height:100vh"></div>
    ${scripts('/react-18/umd/react.production.min.js', '/react-dom-18/umd/react-dom.production.min.js', 'graphiql.min.js')}
    <script>ReactDOM.createRoot(ide).render(React.createElement(GraphiQL, { schema: null, fetcher: async () => ({}),
      query: 'query Teas {\\n  teas {\\n    name\\n    grams\\n  }\\n}', variables: '{ "kind": "green" }' }))</script>`,
  // Redoc 1 swaps Promise for one without allSettled, which the in-page code calls.
  'redoc-1': `<redoc spec-url=/tea-api.json></redoc>
    <script>const allSettled = Promise.allSettled.bind(Promise)</script>
    ${scripts('dist/redoc.min.js')}<script>Promise.allSettled = allSettled</script>`,
  'redoc-2': `<redoc spec-url=/tea-api.json></redoc>${scripts('bundles/redoc.standalone.js')}`,
  'calendar-3': `${styled('dist/fullcalendar.min.css')}<div id=calendar></div>
    ${scripts('/jquery-3/dist/jquery.min.js', '/moment-2/moment.js', 'dist/fullcalendar.min.js')}
    <script>$(calendar).fullCalendar({ now: '2024-03-15', navLinks: true, events: ${json(TASTINGS)},
      header: { left: 'prev,next today', center: 'title', right: 'month,agendaWeek,agendaDay,listWeek' } })</script>`,
  'calendar-5': `${styled('main.min.css')}<div id=calendar></div>${scripts('main.min.js')}
    <script>new FullCalendar.Calendar(calendar, { now: '2024-03-15', navLinks: true, events: ${json(TASTINGS)},
      headerToolbar: { left: 'prev,next today', center: 'title', right: 'dayGridMonth,timeGridWeek,timeGridDay,listWeek' } }).render()</script>`,
  'schema-form': `<div id=order></div>${scripts('dist/jsoneditor.js')}
    <script>new JSONEditor(order, { schema: ${json(ORDER_SCHEMA)}, startval: ${json(FILLED_ORDER)} })</script>`,
  // QUnit keeps the clock that it finds on loading. A stopped one gives every build the same run times.
  runner: `${styled('qunit/qunit.css')}<div id=qunit></div>
    <script>const clocks = [Date.now, performance.now]; Date.now = performance.now = () => 1</script>
    ${scripts('qunit/qunit.js')}<script>[Date.now, performance.now] = clocks; ${TEA_TESTS}</script>`,
};
