import { expect, test } from 'vitest';
import { runYaml } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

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

const rows = '<p><b></b><i></i>Row</p>'.repeat(1100);

test.each([
  ['the page', () => echo],
  ['a large page', () => echo + rows],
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

test('of a large page, a step that passes keeps what is near the viewport, and one that fails keeps all', async () => {
  const html = `<label>Name <input data-testid=name></label>${rows}<label><input hidden type=checkbox data-testid=end>End</label>`;
  const yaml = `- name: t
  steps:
    - fill: { into: { id: name, label: Name }, text: Ada }
    - { setChecked: { sel: { id: end }, checked: true }, capture: [elements] }
    - { assert: [exists: { id: missing }], timeout: 0.1 }`;
  const { manifest, files } = await runYaml(yaml, web.serve(html), { keep: 'all' });
  const { steps } = manifest.scenarios[0];
  const [near, asked, failed] = steps.map(({ artifacts }) =>
    JSON.parse(files.get(artifacts.find(({ kind }) => kind === 'elements').name)),
  );
  expect(steps.map(({ ok }) => ok)).toEqual([true, true, false]);
  expect(near).toMatchObject({ partial: true, elements: { 0: { label: 'Name', value: 'Ada' } } });
  expect(near.elements.length).toBeLessThan(100);
  expect([asked.elements.length, failed.elements.length]).toEqual([1102, 1102]);
});
