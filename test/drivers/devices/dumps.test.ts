import { describe, expect, test } from 'vitest';
import { pickIn, seemingCover } from '../../../core/drivers/device/cover.ts';
import { jpegsIn } from '../../../core/drivers/device/pictures.ts';
import { readDump } from '../../../core/drivers/read-dump.ts';
import { centreOf } from '../../../core/language/element/geometry.ts';
import { appearanceOf } from '../../../core/language/element/match.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { DUMPS, LEGACY, rankedIn } from './saved-dumps.ts';

const NODES = {
  'android-flutter.xml': 5,
  'android-webview.xml': 7,
  'android-landscape-raw.txt': 10,
  'u2-compose-form.xml': 13,
  'u2-feed.xml': 16,
  'u2-settings-japanese.xml': 10,
  'ios-react-native.xml': 7,
  'ios-settings-japanese.xml': 19,
};
const NAMES = Object.keys(DUMPS);
const screenOf = (name) => readDump(DUMPS[name], name);

describe('saved hierarchies', () => {
  test('load with all of their nodes', () => {
    expect(Object.fromEntries(NAMES.map((name) => [name, screenOf(name).elements.length]))).toEqual(
      NODES,
    );
  });

  test("name an icon button by its icon's description", () => {
    const buttons = screenOf('u2-compose-form.xml').elements.filter(
      ({ role }) => role === 'button',
    );
    expect(buttons.map(({ label }) => label)).toEqual(expect.arrayContaining(['Cancel', 'Save']));
  });

  test('in a format that is no longer written are refused by name', () => {
    expect(() => readDump(LEGACY, 'tree.json')).toThrow('a format that WebDriverAgent gave up');
  });

  test.each(NAMES)(
    '%s: the first selector of each actionable element finds it after a shift',
    (name) => {
      const ranked = rankedIn(DUMPS[name]);
      expect(ranked.length).toBeGreaterThan(0);
      // Twins that nobody could tell apart count as one element.
      for (const { element, selector, found } of ranked)
        expect(found && appearanceOf(found), JSON.stringify(selector)).toBe(appearanceOf(element));
    },
  );

  test.each(NAMES)('%s is refused when it is cut short', (name) => {
    expect(() => readDump(DUMPS[name].slice(0, -400), name)).toThrow('cut short');
  });

  const coveredIn = (name) => {
    const tree = new ElementTree(screenOf(name));
    return tree.elements.filter(
      (one) => one.control && seemingCover(one, centreOf(one.frame), tree),
    );
  };

  // In the first an empty view lies over the search box, and in the second, over every control.
  test.each(['u2-feed.xml', 'ios-react-native.xml'])(
    '%s has no cover in nodes that let a touch through',
    (name) => {
      expect(coveredIn(name)).toEqual([]);
    },
  );

  test('name a row by the text below it, which is also what a press on that text means', () => {
    const tree = new ElementTree(screenOf('android-landscape-raw.txt'));
    const text = tree.elements.find(({ label }) => label === 'Orders & returns');
    const [[toAct], [toLook]] = [true, false].map((isToAct) =>
      pickIn(tree, centreOf(text.frame), isToAct),
    );
    expect(toAct).toMatchObject({
      role: 'button',
      label: expect.stringMatching(/^Orders & returns \S/),
    });
    expect(toLook).toBe(text);
  });
});

const android = (nodes) =>
  readDump(`<hierarchy rotation="0">${nodes}</hierarchy>`, 'dump').elements;

test('Android nodes become elements', () => {
  expect(
    android(`
      <node class="android.widget.LinearLayout" clickable="true" enabled="false" bounds="[0,10][100,5]">
        <node class="android.widget.TextView" text="Tea &amp; &#127861;" resource-id="shop:id/name" bounds="x" />
        <node class="android.widget.Button" clickable="true" text="Remove" />
        <node class="android.widget.TextView" text="false" />
      </node>
      <android.widget.EditText class="android.widget.EditText" clickable="true" text="Email" showing-hint="true" />
      <node class="android.widget.EditText" password="true" text="••" content-desc="PIN" />
      <node class="android.widget.SeekBar" text="40.0" />
      <node class="android.widget.Switch" checkable="true" checked="true" content-desc="Dark" />
      <node class="android.widget.TextView" text='a b="false"' />
      <android.widget.Toast class="android.widget.Toast" text="Saved" />`),
  ).toMatchObject([
    {
      label: 'Tea & 🍵 false',
      traits: ['linearLayout', 'button', 'notEnabled'],
      frame: [0, 10, 100, -5],
    },
    { identifier: 'name', value: null, traits: ['textView'], frame: [0, 0, 0, 0], control: false },
    { label: 'Remove', traits: ['button'] },
    { label: 'false' },
    { label: 'Email', entered: '', traits: ['editText', 'button'] },
    { label: '••', value: 'PIN', traits: ['editText', 'secureTextField'] },
    { label: null, role: 'slider' },
    { label: 'Dark', value: 'Dark', accepts: 'toggle', traits: ['switch', 'selected'] },
    { label: 'a b="false"' },
  ]);
});

test('iOS nodes become the same elements from JSON as from XML', () => {
  const rect = { x: 1, y: 2, width: 30, height: 40 };
  const nodes = [
    { type: 'StaticText', rawIdentifier: 'total', label: 'Total', value: 'Total' },
    { type: 'Button', rawIdentifier: 'tab', label: 'Cart', value: '1', isEnabled: '0' },
    {
      type: 'TextField',
      rawIdentifier: 'mail',
      label: '',
      value: 'Email',
      placeholderValue: 'Email',
    },
    { type: 'Icon', rawIdentifier: 'icon', traits: 'Selected, Button' },
  ];
  const json = {
    value: { type: 'Application', rect, children: nodes.map((node) => ({ ...node, rect })) },
  };
  const tag = ({ type, rawIdentifier: name, isEnabled, ...rest }) => {
    const attributes = Object.entries({ name, enabled: isEnabled !== '0', ...rest, ...rect });
    return `<XCUIElementType${type} ${attributes.map(([key, value]) => `${key}="${value}"`).join(' ')}/>`;
  };
  const xml = `<XCUIElementTypeApplication width="30" height="40">${nodes.map(tag).join('')}</XCUIElementTypeApplication>`;
  const screen = readDump(JSON.stringify(json), 'dump');
  expect(screen).toEqual(readDump(xml, 'dump'));
  expect(screen.elements).toMatchObject([
    {
      identifier: 'total',
      label: 'Total',
      value: null,
      traits: ['staticText'],
      frame: [1, 2, 30, 40],
    },
    { value: null, traits: ['button', 'notEnabled', 'selected'] },
    { label: null, value: 'Email', entered: '' },
    { traits: ['other', 'selected'] },
  ]);
});

test.each([
  ['', 'it is empty'],
  ['<html></html>', 'it holds no hierarchy'],
  [
    'ERROR: could not get idle state.',
    'the dump had failed with "ERROR: could not get idle state."',
  ],
  ['{"name": "shop"}', "not in the shape of WebDriverAgent's source"],
  ['{"type": "Applic', 'JSON'],
  [`<hierarchy>${'<node/>'.repeat(50_001)}</hierarchy>`, 'over the limit of 50,000 elements'],
])('what is no dump is refused with its cause (%#)', (text, cause) => {
  expect(() => readDump(text, 'screen.xml')).toThrow(cause);
});

test('an MJPEG stream is split by length, wherever its chunks end', async () => {
  const pictures = ['one\r\n--BoundaryString\r\nContent-Length: 2\r\n\r\n', 'two'];
  const stream = Buffer.from(
    pictures
      .map(
        (one) =>
          `--BoundaryString\r\nContent-type: image/jpg\r\nContent-Length: ${one.length}\r\n\r\n${one}\r\n\r\n`,
      )
      .join(''),
  );
  for (const size of [1, 7, 1000]) {
    const chunks = Array.from({ length: Math.ceil(stream.length / size) }, (_, at) =>
      stream.subarray(at * size, (at + 1) * size),
    );
    expect((await Array.fromAsync(jpegsIn(chunks))).map(String)).toEqual(pictures);
  }
});
