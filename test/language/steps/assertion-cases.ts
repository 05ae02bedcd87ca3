import { PNG } from 'pngjs';
import { json } from '../../fixtures/http.ts';

export const PAGES = {
  '/': `<title>Cart</title><style>* { caret-color: transparent }</style>
    <h1 data-testid=total>Total <b>$8.50</b></h1>
    <input aria-label=Name value=Ada autofocus><input aria-label=Note>
    <button disabled aria-expanded=false>Pay</button><button>Back</button>
    <input type=checkbox aria-label=Gift checked><input type=checkbox aria-label=News>
    <p style="opacity: 0">Faded</p><div data-testid=swatch style="position: fixed; top: 400px; left: 8px; width: 4px; height: 4px; background: red"></div>
    <a id=save download=order.csv href="data:text/csv,Sencha">Save</a>
    <script>(async () => {
      await fetch('/api/teas?kind=green&kind=black');
      await fetch('/api/orders', { method: 'POST', body: '{"gift":true,"total":2.0,"items":[{"id":"a","n":2}],"note":null,"$ref":"x"}' });
      await fetch('/api/cut').catch(() => {});
      save.click();
    })()</script>`,
  '/api/teas': json([{ name: 'Sencha', price: 8.5 }]),
  '/api/orders': json({}, 201),
  '/api/cut': (request) => request.socket.destroy(),
};

const total = { identifier: 'total', label: 'Total $8.50', value: null, frame: [0, 0, 1, 1] };
const schemaOf = (price) => JSON.stringify({ items: { properties: { price: { type: price } } } });
const pixels = (green) => {
  const picture = new PNG({ width: 4, height: 4 });
  picture.data.fill(Buffer.from([255, green, 0, 255]));
  return PNG.sync.write(picture);
};

/** For each kind: what holds on that page, and what must fail there with its reason. */
export const CASES = {
  exists: [
    ['{ label: Pay }', '{ label: Refund, negate: true }'],
    ['{ label: Refund }', 'No element matches'],
    ['{ sel: { label: Faded }, negate: true }', '"Faded" is there'],
    ['{ label: Back, within: { id: total } }', 'No element matches'],
  ],
  value: [
    ['{ sel: { label: Name }, equals: Ada }', '{ sel: { label: Note }, equals: "" }'],
    ['{ sel: { label: Name }, equals: "" }', 'to equal "", but it is "Ada"'],
    ['{ sel: { id: total }, equals: "" }', 'has no value'],
  ],
  label: [
    ['{ sel: { id: total }, matches: ^Total }'],
    ['{ sel: { id: total }, contains: total }', 'to contain "total", but it is "Total $8.50"'],
    ['{ sel: { id: swatch }, equals: "" }', 'has no label'],
  ],
  text: [
    ['{ sel: { id: total }, equals: Total $8.50 }'],
    ['{ sel: { id: total }, equals: Total $8.5 }', 'but it is "Total $8.50"'],
    ['{ sel: { role: button }, contains: a }', '2 elements match'],
  ],
  count: [
    ['{ sel: { role: checkbox }, equals: 2 }'],
    ['{ sel: { role: checkbox }, equals: 0 }', 'Expected 0 matches, but found 2'],
  ],
  enabled: [['{ label: Back }'], ['{ label: Pay }', 'to be enabled']],
  disabled: [
    ['{ label: Pay }'],
    ['{ label: Back }', 'to be disabled'],
    ['{ label: Refund }', 'No element matches'],
  ],
  selected: [['{ label: Gift }'], ['{ label: News }', 'to be selected']],
  visible: [['{ label: Back }'], ['{ label: Faded }', 'is transparent']],
  focused: [['{ label: Name }'], ['{ label: Note }', 'to be focused']],
  attribute: [
    [
      '{ sel: { label: Pay }, name: aria-expanded, equals: false }',
      '{ sel: { label: Back }, name: disabled, absent: true }',
    ],
    ['{ sel: { label: Pay }, name: aria-expanded, equals: true }', 'but it is "false"'],
    ['{ sel: { label: Pay }, name: disabled, absent: true }', 'to have no attribute disabled'],
    ['{ sel: { label: Back }, name: disabled, equals: "" }', 'has no attribute disabled'],
  ],
  url: [['{ matches: /$ }'], ['{ contains: /cart }', 'Expected the URL to contain "/cart"']],
  title: [['{ equals: Cart }'], ['{ equals: Car }', 'but it is "Cart"']],
  download: [
    ['{ nameMatches: csv$, contains: Sencha }'],
    ['{ nameMatches: pdf$ }', 'but there is only "order.csv"'],
    ['{ nameMatches: csv$, contains: Assam }', '"order.csv" does not contain "Assam"'],
  ],
  request: [
    [
      '{ pathMatches: ^/api/(teas|orders) }',
      '{ path: /api/teas, query: { kind: black, page: { $exists: false } } }',
      '{ method: post, status: 201, bodyMatches: gift, count: 1 }',
      '{ count: 1, body: { gift: true, total: 2.0, note: null, items: [{ id: { $matches: ^a } }], $$ref: x } }',
      '{ path: /api/refunds, count: 0 }',
    ],
    ['{ path: /api/orders, status: 200 }', /found 0[^]*POST \S+\/api\/orders → 201/],
    ['{ path: /api/orders, count: 2 }', 'Expected 2 matches, but found 1'],
    ['{ path: /api/orders, count: 0 }', 'Expected 0 matches, but found 1'],
    ['{ path: /api/teas, query: { kind: white } }', 'found 0'],
    ['{ path: /api/teas, bodyMatches: .* }', 'found 0'],
    ['{ body: { gift: false } }', /found 0[^]*"gift":true/],
    ['{ body: { items: [] } }', 'found 0'],
    ['{ body: { gift: { $exists: false }, total: 2.0 } }', 'found 0'],
    ['{ path: /api/teas, body: { gift: { $exists: false } } }', 'found 0'],
    ['{ path: /api/cut }', /found 0[^]*\/api\/cut → net::ERR/],
  ],
  requestSequence: [
    ['[{ path: / }, { path: /api/orders }]'],
    ['[{ path: /api/orders }, { path: /api/teas }]', 'to follow entry 1'],
    ['[{ path: /api/teas }, { path: /api/teas }]', 'no such request came'],
  ],
  event: [
    ['{ path: /api/orders, body: { gift: true }, count: { equals: 1 } }'],
    ['{ path: /track }', 'at least 1 match, but found 0'],
    ['{ path: /api/orders, count: { atMost: 0 } }', 'at most 0 matches, but found 1'],
  ],
  responseSchema: [
    ['{ request: { path: /api/teas }, schema: number.json }'],
    ['{ request: { path: /api/teas }, schema: string.json }', '/0/price must be string'],
    ['{ request: { path: / }, schema: number.json }', 'is not JSON'],
    ['{ request: { path: /api/mugs }, schema: number.json }', 'found 0'],
  ],
  visual: [
    ['{ baseline: red.png, element: { id: swatch } }'],
    ['{ baseline: nearly-red.png, element: { id: swatch } }', 'but 100% do'],
    ['{ baseline: red.png, threshold: 100 }', 'Expected a picture of 4×4'],
    ['{ baseline: none.png }', 'There is no baseline none.png'],
  ],
  golden: [
    ['{ path: same.json }'],
    ['{ path: other.json }', 'total: expected label "Total $9", but it is "Total $8.50"'],
    ['{ path: gone.json }', 'tax is not on the screen'],
    ['{ path: none.json }', 'There is no golden none.json'],
  ],
  compare: [
    ['{ text: Pro plan, contains: Pro }'],
    ['{ text: Free, equals: Pro }', 'but it is "Free"'],
  ],
  intact: [['{}']],
  clipboard: [[], ['{ equals: "" }', 'This target has no device clipboard']],
};

const traits = ['h1'];

export const STORED = {
  'scenarios/schemas/number.json': schemaOf('number'),
  'scenarios/schemas/string.json': schemaOf('string'),
  'scenarios/baselines/red.png': pixels(0),
  'scenarios/baselines/nearly-red.png': pixels(1),
  'scenarios/goldens/same.json': JSON.stringify({ total: { ...total, traits } }),
  'scenarios/goldens/other.json': JSON.stringify({
    total: { ...total, traits, label: 'Total $9' },
  }),
  'scenarios/goldens/gone.json': JSON.stringify({
    tax: { ...total, traits, identifier: 'tax' },
  }),
};
