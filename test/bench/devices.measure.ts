import { expect, test } from 'vitest';
import { androidScreen } from '../../core/drivers/android/elements.ts';
import { iosScreenOfJson } from '../../core/drivers/ios/elements.ts';
import { DUMPS, HAS_DUMPS, rankedIn, screenOf, textOf } from '../drivers/devices/saved-dumps.ts';

const NODES = 5000;
const LIMIT_MS = 50;
const ROUNDS = 15;

/** A real screen's nodes, repeated. */
function androidDump(name) {
  const text = textOf(name);
  const nodes = text.slice(
    text.indexOf('>', text.indexOf('<hierarchy')) + 1,
    text.lastIndexOf('</hierarchy>'),
  );
  return `<hierarchy>${nodes.repeat(Math.ceil(NODES / screenOf(name).elements.length))}</hierarchy>`;
}

/** WebDriverAgent's JSON, derived from a real screen's XML. */
function iosDump(name) {
  const { elements, viewport } = screenOf(name);
  const below = (parent) =>
    elements
      .filter((element) => element.parent === parent)
      .map(({ ref, attributes, identifier, label, value, frame: [x, y, width, height] }) => ({
        type: attributes.type.replace('XCUIElementType', ''),
        ...{
          rawIdentifier: identifier,
          name: identifier ?? label,
          label,
          value,
          isEnabled: '1',
          isFocused: '0',
          traits: '',
        },
        ...{
          rect: { x, y, width, height },
          frame: `{{${x}, ${y}}, {${width}, ${height}}}`,
          children: below(ref),
        },
      }));
  const children = Array.from({ length: Math.ceil(NODES / elements.length) }, () =>
    below(null),
  ).flat();
  return JSON.stringify({ type: 'Application', rect: { x: 0, y: 0, ...viewport }, children });
}

function median(work) {
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[(ROUNDS - 1) / 2];
}

test.skipIf(!HAS_DUMPS)('a dump of 5,000 nodes becomes elements in under 50 ms', () => {
  const cases = [
    ['android-webview.xml', androidDump, androidScreen],
    ['u2-wikipedia.xml', androidDump, androidScreen],
    ['u2-compose-contact-form.xml', androidDump, androidScreen],
    ['ios-settings-keyboards.xml', iosDump, (text) => iosScreenOfJson(JSON.parse(text))],
  ];
  for (const [name, grow, read] of cases) {
    // As it comes from a server: one flat string.
    const dump = JSON.parse(JSON.stringify(grow(name)));
    const { elements } = read(dump);
    const [ms, json] = [median(() => read(dump)), JSON.stringify(elements)];
    const ratio = ms / median(() => JSON.parse(json));
    console.log(
      `${name}: ${elements.length} nodes, ${(dump.length / 1e6).toFixed(1)} MB, ${ms.toFixed(0)} ms, ${ratio.toFixed(1)} × JSON.parse of the result`,
    );
    expect(elements.length).toBeGreaterThanOrEqual(NODES);
    expect.soft(ms, name).toBeLessThan(LIMIT_MS);
  }
});

test.skipIf(!HAS_DUMPS)('the share of first selectors that need `index`', () => {
  for (const platform of [/^(android|u2)-/, /^ios-/]) {
    const ranked = DUMPS.filter((name) => platform.test(name)).flatMap(rankedIn);
    const byIndex = ranked.filter(({ selector }) => JSON.stringify(selector).includes('"index":'));
    console.log(`${platform.source}: ${byIndex.length} of ${ranked.length} need index`);
    expect(ranked.filter(({ found }) => !found)).toEqual([]);
  }
});
