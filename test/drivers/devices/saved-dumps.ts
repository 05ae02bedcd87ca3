// Made-up screens in each dialect of saved hierarchies, with the oddities of each toolkit.
import { readDump } from '../../../core/drivers/read-dump.ts';
import { isActionable } from '../../../core/language/element/ranking/id-health.ts';
import { resolveOne } from '../../../core/language/element/match.ts';
import { rankSelectors } from '../../../core/language/element/ranking/rank.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';

const node = (kind, frame, given = {}, ...children) => ({ kind, frame, given, children });

const escaped = (value) =>
  String(value)
    .replace(/[&<"]/g, (sign) => ({ '&': '&amp;', '<': '&lt;', '"': '&quot;' })[sign])
    .replace(/[\n\u{10000}-\u{10ffff}]/gu, (sign) => `&#${sign.codePointAt(0)};`);

function tag(name, attributes, children, gap) {
  const pairs = Object.entries(attributes).map(([key, value]) => `${key}="${escaped(value)}"`);
  const start = `<${name} ${pairs.join(' ')}`;
  return children.length > 0 ? [`${start}>`, ...children, `</${name}>`].join(gap) : `${start} />`;
}

const unset = (names) => Object.fromEntries(names.split(' ').map((name) => [name, false]));

function androidAttributes({ kind, frame: [x, y, width, height], given }, index) {
  return {
    index,
    text: '',
    class: kind.includes('.') ? kind : `android.widget.${kind}`,
    package: 'example.tea',
    ...unset('checkable checked clickable focusable focused scrollable'),
    ...unset('long-clickable password selected'),
    enabled: true,
    bounds: `[${x},${y}][${x + width},${y + height}]`,
    ...given,
  };
}

/** As `uiautomator dump` writes it: one line, in which every node has every attribute. */
function uiautomator(rotation, ...roots) {
  const write = (one, index) => {
    const attributes = { 'resource-id': '', 'content-desc': '', ...androidAttributes(one, index) };
    return tag('node', attributes, one.children.map(write), '');
  };
  const declaration = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
  return declaration + tag('hierarchy', { rotation }, roots.map(write), '');
}

/** As the UiAutomator2 server writes it: tags are classes, and empty attributes are left out. */
function uiautomator2(root) {
  const write = (one, index) => {
    const attributes = {
      ...{ displayed: true, 'a11y-important': true, 'drawing-order': index, 'window-id': 7 },
      ...unset('showing-hint heading'),
      ...androidAttributes(one, index),
    };
    return tag(attributes.class, attributes, one.children.map(write), '\r\n');
  };
  const screen = { index: 0, class: 'hierarchy', rotation: 0, width: 1080, height: 2400 };
  return tag('hierarchy', screen, [write(root, 0)], '\r\n');
}

/** As Appium passes WebDriverAgent's XML on. */
function xcuitest(...content) {
  const write = ({ kind, frame: [x, y, width, height], given, children }, index) => {
    const type = `XCUIElementType${kind}`;
    const name = given.label ? { name: given.label } : {};
    const state = { enabled: true, visible: true, accessible: children.length === 0 };
    const attributes = { type, ...name, ...state, ...given, x, y, width, height, index };
    return tag(type, attributes, children.map(write), '\n');
  };
  const app = node('Application', IPHONE, { label: 'Tea' }, node('Window', IPHONE, {}, ...content));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<AppiumAUT>\n${write(app, 0)}\n</AppiumAUT>\n`;
}

const [PHONE, IPHONE] = [
  [0, 0, 1080, 2400],
  [0, 0, 390, 844],
];
const [VIEW, GROUP] = ['android.view.View', 'android.view.ViewGroup'];
const TAPS = { clickable: true, focusable: true };
const id = (name) => ({ 'resource-id': `example.tea:id/${name}` });
const text = (frame, words, more) => node('TextView', frame, { text: words, ...more });

// prettier-ignore
const composeIcon = (x, description) =>
  node(VIEW, [x, 140, 126, 126], TAPS,
    node(VIEW, [x + 31, 171, 64, 64], { 'content-desc': description }),
    node('Button', [x + 10, 150, 106, 106]));

// prettier-ignore
const settingsRow = (y, height, title, summary) =>
  node('LinearLayout', [128, y, 2272, height], TAPS,
    text([300, y + 30, 700, Math.min(height, 70)], title, { 'resource-id': 'android:id/title' }),
    text([300, y + 100, 900, Math.min(height - 100, 50)], summary, { 'resource-id': 'android:id/summary' }));

// prettier-ignore
const teaCard = (y, name) =>
  node('LinearLayout', [40, y, 1000, 300], { ...TAPS, ...id('card') },
    text([70, y + 20, 600, 70], name, id('name')),
    node('Button', [760, y + 160, 250, 110], { ...TAPS, ...id('add'), text: 'Add' }));

// prettier-ignore
const switchRow = (y, title, state) =>
  node('LinearLayout', [0, y, 1080, 190], { ...TAPS, enabled: state.enabled ?? true },
    text([60, y + 60, 600, 70], title, { 'resource-id': 'android:id/title' }),
    node('Switch', [880, y + 30, 140, 126], { 'resource-id': 'android:id/switch_widget', checkable: true, ...state }));

// prettier-ignore
const iosRow = (y, label, value, state = {}) =>
  node('Cell', [16, y, 358, 44], { label, ...state },
    node('StaticText', [32, y + 11, 200, 21], { label, value: label, ...state }),
    node('Switch', [307, y + 6, 51, 31], { label, value, ...state }));

// prettier-ignore
export const DUMPS = {
  // Flutter merges a card's texts into one description.
  'android-flutter.xml': uiautomator(0,
    node('FrameLayout', PHONE, {},
      node(VIEW, [0, 300, 1080, 240], { ...TAPS, 'content-desc': '煎茶\n50 g\n¥850' }),
      node(VIEW, [0, 540, 1080, 240], { ...TAPS, 'content-desc': '抹茶\n30 g\n¥1,900' }),
      node('Button', [880, 2160, 150, 150], TAPS),
      node('Button', [700, 2160, 150, 150], TAPS))),
  // The status bar is a second root, and what has scrolled out of a web view has no size.
  'android-webview.xml': uiautomator(0,
    node('FrameLayout', [0, 0, 1080, 140], { package: 'com.android.systemui' },
      text([40, 40, 120, 60], '9:30', { package: 'com.android.systemui' })),
    node('android.webkit.WebView', [0, 140, 1080, 2260], { text: 'Checkout', scrollable: true },
      node('EditText', [40, 300, 1000, 120], { ...TAPS, 'resource-id': 'street' }),
      node('CheckBox', [40, 480, 60, 60], { ...TAPS, checkable: true, text: 'It\'s a "gift"' }),
      node('Button', [40, 620, 400, 120], { ...TAPS, text: 'Pay < $10' }),
      node(VIEW, [1080, 900, 0, 60], { text: 'Terms' }))),
  // Turned, with a cutout, a last row whose text has a negative height, and the tool's own misspelt line.
  'android-landscape-raw.txt': `${uiautomator(1,
    node('androidx.recyclerview.widget.RecyclerView', [128, 0, 2272, 1080], { scrollable: true },
      settingsRow(600, 210, 'Orders & returns', 'Two on their way'),
      settingsRow(810, 210, 'Addresses', 'Home, office'),
      settingsRow(1020, 60, 'Payment', 'One card')))}UI hierchary dumped to: /dev/tty\n`,
  'u2-compose-form.xml': uiautomator2(
    node('androidx.compose.ui.platform.ComposeView', PHONE, {},
      composeIcon(20, 'Cancel'),
      composeIcon(930, 'Save'),
      node('EditText', [60, 400, 960, 150], TAPS, text([100, 440, 300, 60], 'First name')),
      node('EditText', [60, 600, 960, 150], { ...TAPS, text: 'Note', hint: 'Note', 'showing-hint': true }),
      node('EditText', [60, 800, 960, 150], { ...TAPS, text: '••••', password: true }),
      node(VIEW, [60, 1000, 400, 130], TAPS, text([90, 1030, 340, 70], 'Favourite 🍵')))),
  // An empty view lies over the search box, and a layer of the screen over everything.
  'u2-feed.xml': uiautomator2(
    node('FrameLayout', PHONE, {},
      node('LinearLayout', [40, 160, 1000, 130], { ...TAPS, ...id('search') }, text([160, 190, 500, 70], 'Search teas')),
      node('androidx.recyclerview.widget.RecyclerView', [0, 320, 1080, 1900], { scrollable: true },
        teaCard(340, 'Sencha'), teaCard(680, 'Assam'), teaCard(1020, 'Assam')),
      node(VIEW, [0, 140, 1080, 170]),
      node(GROUP, PHONE, {}, text([40, 2300, 400, 60], 'Offline')))),
  'u2-settings-japanese.xml': uiautomator2(
    node('ListView', PHONE, {},
      switchRow(300, '入荷のお知らせ', { checked: true }),
      switchRow(490, '定期便', {}),
      switchRow(680, 'ギフト包装', { enabled: false }))),
  // React Native labels each wrapper with all the text below it, and lays some over every control.
  'ios-react-native.xml': xcuitest(
    node('Other', IPHONE, { label: 'Email Password Sign in' },
      node('TextField', [20, 200, 350, 44], { name: 'email', value: 'Email', placeholderValue: 'Email' }),
      node('SecureTextField', [20, 260, 350, 44], { name: 'password', value: '••••' }),
      node('Other', [20, 330, 350, 44], { label: 'Sign in' },
        node('Button', [20, 330, 350, 44], { name: 'submit', label: 'Sign in' }))),
    node('Other', [0, 150, 390, 300], { label: 'Form' })),
  'ios-settings-japanese.xml': xcuitest(
    node('NavigationBar', [0, 47, 390, 44], { name: '設定' },
      node('Button', [0, 47, 80, 44], { label: '戻る' })),
    node('Table', IPHONE, {},
      iosRow(120, '入荷のお知らせ', '1'),
      iosRow(164, '定期便', '0'),
      iosRow(208, 'ギフト包装', '0', { enabled: false }),
      iosRow(900, '領収書', '0', { visible: false }),
      node('Other', [357, 91, 30, 670], { label: '縦スクロールバー, 2ページ', value: '0%' })),
    node('Toolbar', [0, 761, 390, 83], { name: 'Toolbar' },
      node('Button', [16, 765, 60, 40], { label: '完了' }))),
};

/** WebDriverAgent's JSON of 2016. */
export const LEGACY = JSON.stringify({
  sessionId: null,
  value: {
    tree: {
      type: 'UIAApplication',
      rect: { origin: { x: 0, y: 0 }, size: { width: 320, height: 568 } },
      children: [],
    },
  },
});

/** Each actionable element with its first selector, and what that finds once every frame has moved. */
export function rankedIn(dump) {
  const screen = readDump(dump, 'dump');
  const tree = new ElementTree(screen);
  const moved = ({ frame: [x, y, width, height], ...rest }) => ({
    ...rest,
    frame: [x + 37, y - 113, width, height],
  });
  const shifted = new ElementTree({ ...screen, elements: screen.elements.map(moved) });
  return tree.elements.filter(isActionable).map((element) => {
    const selector = rankSelectors(tree, element)[0]?.selector;
    return {
      element: shifted.get(element.ref),
      selector,
      found: selector && resolveOne(shifted, selector).element,
    };
  });
}
