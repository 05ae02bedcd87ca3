import { expect, test } from 'vitest';
import { titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const edit = (name) => `<button onclick="top.document.title = '${name}'">Edit</button>`;
// The markup's order is the reverse of the screen's.
const PAGE = `<main style="display: flex; flex-direction: column-reverse">
  <section><h2>Sage</h2>${edit('sage')}</section>
  <section><h2>Chive</h2>${edit('chive')}</section>
  <section><p>Sold out</p><h2>Basil</h2>${edit('basil')}</section></main>
  <p>${edit('left')} <b>Mint</b> <iframe style="vertical-align: top" src="/frame"></iframe>`;
const run = (...steps) => web.run({ '/': PAGE, '/frame': edit('framed') }, steps.join('\n'));

test.each([
  ['below: { label: Basil }', 'basil'],
  ['below: { label: Chive }', 'chive'],
  ['above: { label: Sage }, below: { label: Chive }', 'chive'],
  ['above: { label: Chive }', 'basil'],
  ['leftOf: { label: Mint }, below: { label: Sage }, index: -1', 'left'],
  ['rightOf: { label: Mint }', 'framed'],
])('the button %s is tapped', async (relation, name) => {
  expect(await run(`- tap: { label: Edit, ${relation} }`, titled(name))).toBeNull();
});

test('a check goes by where things stand, and says what stands elsewhere', async () => {
  const check = (text) => run(`- { assert: [${text}], timeout: 0.3 }`);
  expect(await check('exists: { label: Sold out, above: { label: Basil } }')).toBeNull();
  expect(
    await check('count: { sel: { label: Edit, above: { label: Sage } }, equals: 2 }'),
  ).toBeNull();
  expect(await check('exists: { label: Sold out, below: { label: Chive } }')).toMatch(
    /No match stands below \{ label: Chive \}.*Elsewhere on the screen:\s+paragraph "Sold out"/s,
  );
  expect(await check('exists: { label: Sold out, below: { label: Dill } }')).toContain(
    'Nothing matches its scope { label: Dill }',
  );
});

test('two that are equally close are ambiguous', async () => {
  const cell = '<button style="width: 100px">Edit</button>';
  const page = `<h2 style="width: 200px">Herbs</h2>${cell}${cell}`;
  const step = '- { tap: { label: Edit, below: { label: Herbs } }, timeout: 0.3 }';
  expect(await web.run(page, step)).toContain('2 elements match');
});
