import { expect, test } from 'vitest';
import { convert } from '../../../core/features/convert/import/convert.ts';
import { runYaml, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';
import { change, click, open, up, waitFor } from './differential/chrome-cases.ts';
import { FORM, RECORDING } from './recording.ts';
import { recorded } from './sources.ts';

const web = useWeb();
const converted = (text, target) => convert({ file: 'a', text }, { target });
const addressesIn = ({ text }) => text.match(/(?<=navigate: ).*/g);

test('a Chrome recording does to the page what it did there', async () => {
  const { text, unconverted } = converted(JSON.stringify(RECORDING('http://old.test/', 'Total 9')));
  expect([text, unconverted]).toMatchInlineSnapshot(`
    [
      "# Lost: An action keeps the sturdiest of its selectors, and does not fall back on the others.
    - name: Order a tea
      steps:
        - setViewport: { width: 900, height: 700 }
        - navigate: /
        - tap: { name: Name, at: [4, 4] }
        - fill: { into: { name: Name }, text: 'Mina $\${HOME} "茶"', byKeys: true, orSelect: true }
        - press: Tab
        - fill: { into: { css: html > body > form > input:nth-of-type(1), index: 0 }, text: "007", byKeys: true }
        - tap: { css: "#kind", at: [4, 4] }
        - fill: { into: { css: "#kind" }, text: g, byKeys: true, orSelect: true }
        - tap: { id: gift, at: [4, 4] }
        - tap: { text: Mark, at: [4, 4], modifiers: [Shift] }
        - doubleTap: { text: Mark, at: [4, 4] }
        - hover: { css: i, within: { css: "#host" }, index: 0 }
        - tap: { role: button, name: Order, index: 0 }
        - eval:
            script: |-
              const found = [...document.querySelectorAll(args.css)];
              const holds = (seen, wanted) =>
                seen instanceof Object && wanted instanceof Object
                  ? Object.keys(wanted).every((key) => holds(seen[key], wanted[key]))
                  : seen === wanted;
              if (!(found.length >= 1
                && found.every((one) => holds(one, args.properties)))) throw new Error(\`Found \${found.length}: \${found.map((one) => Object.keys(args.properties).map((name) => one[name])).join('; ')}\`);
            args: { css: "#total", properties: { textContent: Total 9 } }
            retry: true
          timeout: 1
    ",
      [],
    ]
  `);
  const end = titled('["Mina $${HOME} \\"茶\\"","007","g","on",[true,false,false,"twice",1]]');
  expect((await runYaml(`${text}    ${end}`, web.serve(FORM))).failures).toEqual([null]);
});

test("the target stands for its own site, or else for the recording's first", () => {
  const text = recorded(
    ['https://id.test/in', 'https://app.test?a=1'].map((url) => ({ type: 'navigate', url })),
  );
  expect(addressesIn(converted(text))).toEqual(['/in', 'https://app.test?a=1']);
  expect(addressesIn(converted(text, { url: 'https://app.test/' }))).toEqual([
    'https://id.test/in',
    '/?a=1',
  ]);
});

test('a check never finds its element by the value, whichever selector comes first', () => {
  const step = waitFor(['aria/12', 'text/12', 'td.sum'], { properties: { innerText: '12' } });
  const { text, losses } = converted(recorded([step]));
  expect(text).toContain('args: { css: td.sum, properties: { innerText: "12" } }');
  expect(losses.map(({ reason }) => reason)).toEqual([
    'Its selectors by name and by text are not tried.',
  ]);
});

test('a password that was noted in parts is one secret', () => {
  const steps = [change('#pwd', 'k'), up('k'), change('#pwd', 'kettle-58')];
  expect([...converted(recorded(steps)).passwords]).toEqual([['PASSWORD', 'kettle-58']]);
});

test('a frame of another site is not taken for a tab', async () => {
  const target = `${web.otherSite}inner`;
  const steps = [open('/'), click('#go', { target }), waitFor('aria/Gone', { target })];
  const pages = {
    '/': `<iframe src="${target}"></iframe>`,
    '/inner': '<button id="go" onclick="this.textContent = \'Gone\'">Go</button>',
  };
  expect((await runYaml(converted(recorded(steps)).text, web.serve(pages))).failures).toEqual([
    null,
  ]);
});

test.each([
  [{ type: 'setViewport', width: 390, height: 800, hasTouch: true }, 'Its touch'],
  [{ type: 'emulateNetworkConditions', download: 5, upload: 5, latency: 9 }, 'slower network'],
  [click(['aria/Go', '#go']), 'does not fall back'],
  [waitFor('aria/Drop', { count: 4 }), 'a cell or a row'],
  [waitFor('text/Done'), 'Hidden elements'],
  [click('#go', { frame: [0], assertedEvents: [{ type: 'navigation' }] }), 'another page'],
  [{ type: 'scroll', frame: [0], y: 9 }, 'The scroll'],
])('%j lists what it loses, also in the file', (step, loss) => {
  const { text, losses } = converted(recorded([step]));
  expect(losses.map(({ reason }) => reason)).toEqual([expect.stringContaining(loss)]);
  expect(text).toContain(`# Lost: ${losses[0].reason}`);
});
