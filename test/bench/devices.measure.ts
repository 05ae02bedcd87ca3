import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { androidScreen } from '../../core/drivers/android/elements.ts';
import { iosScreenOfJson } from '../../core/drivers/ios/elements.ts';
import { readDump } from '../../core/drivers/read-dump.ts';
import { DUMPS, rankedIn } from '../drivers/devices/saved-dumps.ts';

/** A folder of hierarchies that were saved from real apps, in place of the made-up ones. */
const FOLDER = process.env.HIERARCHIES;
const dumps = FOLDER
  ? Object.fromEntries(
      readdirSync(FOLDER)
        .filter((name) => /\.(xml|txt)$/.test(name))
        .map((name) => [name, readFileSync(join(FOLDER, name), 'utf8')]),
    )
  : DUMPS;
const screenOf = (name) => readDump(dumps[name], name);
const platformOf = (name) => (dumps[name].includes('<hierarchy') ? 'Android' : 'iOS');

const NODES = 5000;
const LIMIT_MS = 50;
const ROUNDS = 15;

/** A screen's nodes, repeated. */
function androidDump(name) {
  const text = dumps[name];
  const nodes = text.slice(
    text.indexOf('>', text.indexOf('<hierarchy')) + 1,
    text.lastIndexOf('</hierarchy>'),
  );
  return `<hierarchy>${nodes.repeat(Math.ceil(NODES / screenOf(name).elements.length))}</hierarchy>`;
}

/** WebDriverAgent's JSON, derived from a screen's XML. */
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

test('a dump of 5,000 nodes becomes elements in under 50 ms', () => {
  const ways = {
    Android: [androidDump, androidScreen],
    iOS: [iosDump, (text) => iosScreenOfJson(JSON.parse(text))],
  };
  for (const name of Object.keys(dumps)) {
    const [grow, read] = ways[platformOf(name)];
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

test('the share of first selectors that need `index`', () => {
  for (const platform of ['Android', 'iOS']) {
    const ranked = Object.keys(dumps)
      .filter((name) => platformOf(name) === platform)
      .flatMap((name) => rankedIn(dumps[name]));
    const byIndex = ranked.filter(({ selector }) => JSON.stringify(selector).includes('"index":'));
    console.log(`${platform}: ${byIndex.length} of ${ranked.length} need index`);
    expect(ranked.filter(({ found }) => !found)).toEqual([]);
  }
});
