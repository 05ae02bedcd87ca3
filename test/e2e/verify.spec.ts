import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, runCli, test } from './fixtures/index.ts';
import { serveApp } from './fixtures/projects.ts';

const difference = (studio) => studio.page.getByRole('table', { name: 'What differs' });

async function savedSteps(studio, project) {
  const file = await studio.save('Flow');
  return {
    file,
    steps: (await readFile(join(project, file), 'utf8'))
      .split('\n    - ')
      .slice(1)
      .map((step) => step.trim()),
  };
}

test('a step that passes and does something else is shown, and is not Verified @browser', async ({
  studio,
  servePage,
}) => {
  let word = 'Saved';
  await studio.launch();
  await studio.record(
    await servePage(
      () =>
        `<button onclick="out.textContent = ${JSON.stringify(word).replaceAll('"', "'")}">Save</button><p id=out>`,
    ),
  );
  await studio.mirror.click('label: Save');
  await studio.mirror.shows('label: Saved');
  word = 'Thrown away';
  expect(await studio.stopRecording()).toBe('Failed: step 1 differs');
  await expect(studio.verified).toBeHidden();
  await expect(difference(studio)).toContainText(/"Saved".*"Thrown away"/);
  await expect(difference(studio).getByRole('img')).toHaveCount(2);
  await expect(studio.steps).toHaveText([/tap “Save”/]);

  await studio.button('Run').click();
  await expect(studio.playback).toHaveText('Passed, but step 1 differs');
  await expect(studio.verified).toBeHidden();
  word = 'Saved';
  await studio.button('Run').click();
  await expect(studio.verified).toBeVisible();
});

test('times, new ids and leftovers raise no alarm, and what both runs showed becomes a check', async ({
  studio,
}) => {
  const notes = [];
  using app = await serveApp(async (request) => {
    if (request.method === 'POST') return { id: notes.push(await text(request)) + 40 };
    return `<p id=clock></p><ul id=list>${notes.map((note) => `<li>${note}`).join('')}</ul><input id=note aria-label=Note><button id=b>Add</button><main id=out></main><script>
      setInterval(() => (clock.textContent = new Date().toISOString()), 100);
      b.onclick = async () => {
        const { id } = await (await fetch('/notes', { method: 'POST', body: JSON.stringify({ text: note.value, at: Date.now(), key: crypto.randomUUID() }) })).json();
        history.pushState(null, '', '/notes/' + id);
        out.innerHTML = '<h1>' + note.value + '!</h1><p>Note ' + id + '<p>' + (id - 39) + ' seconds ago';
      };</script>`;
  });
  await studio.launch();
  const project = await studio.record(app.url);
  await studio.mirror.type('label: Note', 'Buy sencha');
  await studio.mirror.click('label: Add');
  await studio.mirror.shows('role: heading');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  expect(notes).toHaveLength(2);

  await studio.button('Add 1 check').click();
  await expect(studio.verified).toBeVisible();
  const { steps } = await savedSteps(studio, project);
  expect(steps.at(-1)).toMatch(/^assert:\s+- exists: { label: Buy sencha! }$/);
});

test('what differs from one replay to the next is set aside', async ({ studio, servePage }) => {
  const words = [
    'Assam',
    'Bancha',
    'Ceylon',
    'Darjeeling',
    'Earl Grey',
    'Fukamushi',
    'Gyokuro',
    'Hojicha',
    'Kukicha',
    'Lapsang',
  ];
  await studio.launch();
  await studio.record(
    await servePage(
      () =>
        `<link rel=icon href=data:,><button onclick="out.innerHTML = '<h1>Today</h1><p>' + [...'${words.shift()}'].reverse().join('')">Suggest</button><div id=out></div>`,
    ),
  );
  await studio.mirror.click('label: Suggest');
  await studio.mirror.shows('label: Today');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  await expect(studio.steps).toHaveText([/tap “Suggest”/]);
});

test('a tip that one replay adds raises no alarm', async ({ studio, servePage }) => {
  const tips = [];
  await studio.launch();
  await studio.record(
    await servePage(
      () =>
        `<link rel=icon href=data:,><button onclick="out.innerHTML = '<h1>Today</h1>' + atob('${btoa(tips.shift() ?? '')}')">Suggest</button><div id=out></div>`,
    ),
  );
  await studio.mirror.click('label: Suggest');
  await studio.mirror.shows('label: Today');
  tips.push('<p>Try the oolong</p>');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  expect(tips).toEqual([]);
});

const SPLIT = `<button style="width: 400px; height: 60px; position: absolute; left: 0; top: 0" onclick="act(event.offsetX < 100 ? 'Previous' : 'Next')">Turn the page</button><p id=out style="margin-top: 80px">`;

test('a step is written in the form that does the same', async ({ studio, servePage }) => {
  await studio.launch();
  const project = await studio.record(
    await servePage(`${SPLIT}<script>const act = (way) => (out.textContent = way)</script>`),
  );
  await studio.mirror.click({ x: 40, y: 30 });
  await studio.mirror.shows('label: Previous');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  const { steps } = await savedSteps(studio, project);
  expect(steps).toEqual([
    expect.stringMatching(/^tap: { role: button, name: Turn the page, at: \[[34]\d, [23]\d\] }$/),
  ]);
});

test('another form is tried only once its writes are agreed to', async ({ studio }) => {
  const sent = [];
  using app = await serveApp(async (request) =>
    request.method === 'POST'
      ? { count: sent.push(await text(request)) }
      : `${SPLIT}<script>const act = (way) => fetch('/turn', { method: 'POST', body: 'way=' + way })</script>`,
  );
  await studio.launch();
  await studio.record(app.url);
  await studio.mirror.click({ x: 40, y: 30 });
  await expect.poll(() => sent).toHaveLength(1);
  expect(await studio.stopRecording()).toBe('Failed: step 1 differs');
  await expect(difference(studio)).toContainText('POST /turn with way=Next');
  expect(sent).toEqual(['way=Previous', 'way=Next']);

  await studio.button('Try other forms…').click();
  await studio.button('Replay').click();
  await expect(studio.verified).toBeVisible();
  expect(sent).toEqual(['way=Previous', 'way=Next', 'way=Previous', 'way=Previous']);
});

test('a try sends no write that the recording did not', async ({ studio }) => {
  const sent = [];
  let buttons = '<button data-testid=keep>Keep</button>';
  using app = await serveApp(async ({ method, url }) =>
    method === 'GET' ? buttons : { count: sent.push(url) },
  );
  await studio.launch();
  await studio.record(app.url);
  await studio.mirror.click('label: Keep');
  await expect(studio.steps).toHaveCount(1);
  buttons = `<button onclick="fetch('/all', { method: 'DELETE' })">Keep</button>`;
  expect(await studio.stopRecording()).toBe('Failed at step 1');
  expect(sent).toEqual([]);
  await expect(studio.steps).toHaveText([/tap keep/]);
  await studio.page
    .getByRole('group', { name: 'Other selectors' })
    .getByRole('button')
    .first()
    .click();
  await expect(studio.steps).toHaveText([/tap “Keep”/]);
});

test('where the person waited for the app, the flow waits', async ({ studio, servePage }) => {
  const page = `<button id=b>Start</button><p id=state>Off</p><p id=out></p><script>
    b.onclick = () => { b.blur(); state.textContent = 'Starting'; const began = Date.now(), timer = setInterval(() => {
      if (Date.now() - began > 1500) { state.textContent = 'Ready'; clearInterval(timer) } }, 50) };
    onkeydown = () => (out.textContent = state.textContent === 'Ready' ? 'Ran' : 'Lost')</script>`;
  await studio.launch();
  const project = await studio.record(await servePage(page));
  await studio.mirror.click('label: Start');
  await studio.mirror.shows('label: Ready');
  await studio.mirror.press('Shift+Enter');
  await studio.mirror.shows('label: Ran');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  await studio.button('Add 1 check').click();
  const { file, steps } = await savedSteps(studio, project);
  expect(steps.slice(1)).toEqual([
    expect.stringMatching(/^wait: { for: { label: Ready }/),
    'press: Shift+Enter',
    expect.stringContaining('exists: { label: Ran }'),
  ]);
  expect((await runCli(['run', file], { cwd: project })).code).toBe(0);
});

test('a failed check is offered no selector that leaves out its words', async ({
  studio,
  servePage,
}) => {
  let total = 'Twelve cups';
  await studio.launch();
  await studio.record(await servePage(() => `<p id=total>${total}</p>`));
  await studio.assert('label: Twelve cups', 'Is on the page');
  total = 'No cups';
  expect(await studio.stopRecording()).toBe('Failed at step 1');
  await expect(studio.page.getByRole('group', { name: 'Other selectors' })).toBeHidden();
  await expect(studio.steps).toHaveText([/Twelve cups/]);
});

test('the app gets its chords, and files that are dropped on it', async ({
  studio,
  servePage,
  folder,
}) => {
  const page = `<main style="height: 100vh" ondragover="event.preventDefault()"
    ondrop="event.preventDefault(); event.dataTransfer.files[0].text().then((text) => (out.textContent += text))"><p id=out>Got </p></main>
    <script>onkeydown = (event) => { if (event.key.toLowerCase() === 's') { event.preventDefault(); out.textContent += 'a chord, ' } }</script>`;
  await studio.launch();
  const project = await studio.record(await servePage(page));
  await studio.mirror.press('ControlOrMeta+S');
  await writeFile(join(folder, 'cup.txt'), 'sencha');
  await studio.drop(join(folder, 'cup.txt'), await studio.mirror.locate({ x: 300, y: 300 }));
  await studio.mirror.shows('label: "Got a chord, sencha"');
  expect(await studio.stopRecording()).toBe('Passed');
  await expect(studio.verified).toBeVisible();
  expect((await savedSteps(studio, project)).steps).toEqual([
    'press: ControlOrMeta+S',
    expect.stringMatching(/^upload: .*files: \[files\/cup.txt\], drop: true }$/),
  ]);
});

test('a step waits for the page that a write loads, though the old page has its element', async ({
  studio,
}) => {
  let comments = 0;
  using app = await serveApp(async (request) => {
    if (request.method === 'POST') return [++comments];
    return `<p>${comments > 0 ? 'Discussed' : 'New'}</p><button onclick="this.after('Editing')">Edit</button>
      <button onclick="fetch('/comments', { method: 'POST' }).then(() => location.reload())">Comment</button>`;
  });
  await studio.launch();
  const project = await studio.record(app.url);
  await studio.mirror.click('label: Comment');
  await studio.mirror.shows('label: Discussed');
  await studio.mirror.rests('label: Edit');
  await studio.mirror.click('label: Edit');
  comments = 0;
  expect(await studio.stopRecording()).toBe('Passed');
  expect((await savedSteps(studio, project)).steps).toEqual([
    expect.stringContaining('Comment'),
    'wait: { until: settled }',
    expect.stringContaining('Edit'),
  ]);
});
