import { expect, test } from 'vitest';
import { titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';
import { record } from './recording.ts';

const web = useWeb();
const editor = (text, style = 'font: 20px monospace', label = 'Body') =>
  `<div contenteditable aria-label="${label}" style="${style}"
    oninput="document.title = textContent.replaceAll('\\u00a0', ' ').slice(-30)">${text}</div>`;
const TEA = 'hot tea, <span class=a>green</span> tea and <span class=b>black</span> tea';

test.each(['mirror', 'window'])(
  'in the %s, a place in text replays in another font',
  async (way) => {
    const act = async (user) => {
      await user.click('.a', { times: 2 });
      await user.type('white');
      await user.settled();
      const [x, y, width] = (await user.find('.b')).frame;
      await user.drag({ x: x + 2, y: y + 10 }, { x: x + width - 2, y: y + 10 });
      await user.type('red');
    };
    const { lines, title } = await record(web, editor(TEA), act, way);
    expect(title).toBe('hot tea, white tea and red tea');
    expect(lines[2]).toMatch(/at: \{ before: black \}.*at: \{ after: black \}/);
    const steps = [...lines, titled(title)].join('\n');
    expect(await web.run(editor(TEA, 'font: 13px serif'), steps)).toBeNull();
  },
);

test('a word that comes again is named with those after it', async () => {
  const html = editor(TEA.replace('hot tea', 'hot <span class=c>tea</span>'));
  const { lines, title } = await record(web, html, async (user) => {
    const [x, y] = (await user.find('.c')).frame;
    await user.click({ x: x + 2, y: y + 10 });
    await user.press('Delete');
  });
  expect(lines[0]).toContain('at: { before: "tea," }');
  expect(title).toContain('ea, green');
});

test("a press just beyond a line's end is at that end", async () => {
  const { lines, title } = await record(
    web,
    editor('hot <span class=a>tea</span>'),
    async (user) => {
      const [x, y, width] = (await user.find('.a')).frame;
      await user.drag({ x: x + 2, y: y + 10 }, { x: x + width + 9, y: y + 10 });
      await user.type('milk');
    },
  );
  expect([title, lines[0]]).toEqual(['hot milk', expect.stringContaining('{ after: tea }')]);
});

test('no part of a text that is masked names a place', async () => {
  const html = editor('<span class=a>kettle-on-the-hob</span>', undefined, 'Notes');
  const act = async (user) => {
    await user.click('.a');
    await user.press('End');
  };
  const { lines } = await record(web, html, act, 'mirror', { labels: ['Notes'] });
  expect(lines[0]).toMatch(/at: \[\d+, \d+\]/);
});

test('a place is scrolled to, and must be there once', async () => {
  const lines = Array.from({ length: 60 }, (_, at) => `<p>line ${at}.</p>`).join('');
  const html = editor(lines, 'height: 100px; overflow: auto');
  const tap = (at) => `- { tap: { label: Body, at: ${at} }, timeout: 1 }`;
  const steps = [tap('{ after: line 59 }'), '- type: { text: "!" }'];
  const typed = '- assert: [{ title: { contains: line 59!. } }]';
  expect(await web.run(html, [...steps, typed].join('\n'))).toBeNull();
  expect(await web.run(html, tap('{ before: line 5 }'))).toContain(
    'shows the text of `at` 11 times',
  );
  expect(await web.run(html, tap('{ before: tea }'))).toContain('shows the text of `at` 0 times');
});
