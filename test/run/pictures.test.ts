import { expect, test } from 'vitest';
import { runYaml } from '../fixtures/run-steps.ts';
import { useWeb } from '../fixtures/web.ts';

const web = useWeb();

/** The picture after the secret is typed into a page that shows it in clear. */
async function pictureWith(SECRET, html) {
  const yaml =
    '- name: t\n  steps:\n    - fill: { into: { role: textbox }, text: "${secrets.SECRET}" }';
  const { manifest, files } = await runYaml(yaml, web.serve(html), {
    environment: { SECRET },
    keep: 'all',
  });
  const { name } = manifest.scenarios[0].steps[0].artifacts.find(
    ({ kind }) => kind === 'screenshot.after',
  );
  return Buffer.from(files.get(name));
}

const echo = `<style>* { font: 30px monospace; caret-color: transparent }</style>
  <input spellcheck=false oninput="shown.textContent = value"><p id=shown></p>`;

test.each([
  ['the page', () => echo],
  [
    'a cross-site iframe',
    () => ({ '/': `<iframe width=900 src="${web.otherSite}inner"></iframe>`, '/inner': echo }),
  ],
])('a picture of %s is the same whatever the secret is', async (_where, html) => {
  const [first, second] = [
    await pictureWith('aaaaaaaa', html()),
    await pictureWith('zmzmzmzm', html()),
  ];
  expect(first.equals(second)).toBe(true);
  expect(first.equals(await pictureWith('aaaaaaaa', '<input>'))).toBe(false);
});

test('the picture before a step shows its target, even one that was out of view', async () => {
  const html = '<button>Top</button><div style="height: 2000px"></div><button>End</button>';
  const taps = ['Top', 'End', 'End'].map((label) => `    - tap: { label: ${label} }\n`);
  const { manifest } = await runYaml(`- name: t\n  steps:\n${taps.join('')}`, web.serve(html), {
    keep: 'all',
  });
  const [top, end, again] = manifest.scenarios[0].steps.map(({ artifacts }) =>
    artifacts.map(({ name }) => name),
  );
  expect(end[0]).not.toBe(top[1]);
  expect(again[0]).toBe(end[1]);
});
