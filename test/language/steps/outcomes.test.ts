import { describe, expect, test } from 'vitest';
import { json } from '../../fixtures/http.ts';
import { late, never, NO_ALERT, POST, runnerOn, SAVE, saving } from '../../fixtures/saving.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const run = runnerOn(web);

describe('a flow that ends on an action lets it finish', () => {
  test.each([
    ['its steps', [SAVE], ''],
    [
      'its cleanup',
      ['- wait: { for: { label: Save } }'],
      `cleanup: [{ on: always, steps: [{ tap: { label: Save } }] }]`,
    ],
    [
      'its steps, before a cleanup that leaves',
      [SAVE],
      'cleanup: [{ on: always, steps: [{ reload: {} }] }]',
    ],
  ])('in %s', async (_name, steps, keys) => {
    const seen = [];
    const note = late((request, response) => response.end(String(seen.push(request.url))), 200);
    const script = `for (const path of ['/a', '/b', '/b', '/b', '/b']) await fetch(path, { method: 'DELETE' })`;
    const { failure } = await run({ '/': saving(script), '/a': note, '/b': note }, steps, {}, keys);
    expect([failure, seen]).toEqual([null, ['/a', '/b', '/b', '/b', '/b']]);
  });

  test.each([
    ['breaks', '/save', (_request, response) => response.destroy(), 'lost its connection'],
    ['is a vote, and hangs', '/poll/7/vote', never, 'has no answer'],
  ])('a write that %s fails it', async (_name, path, answer, reason) => {
    const page = saving(`fetch('${path}', { method: 'POST' }).catch(() => {})`);
    const failure = async (given) =>
      (await run({ '/': page, [path]: given }, SAVE, { timeout: 1 })).failure;
    expect(await failure(answer)).toContain(reason);
    expect(await failure(json({}))).toBeNull();
  });

  test('a write with no answer fails it, unless the flow says what it expects meanwhile', async () => {
    const pages = { '/': saving(`b.textContent = 'Saving'; ${POST}`), '/save': never };
    const ending = await run(pages, SAVE, { timeout: 0.5 });
    expect(ending.failure).toContain(`POST ${web.url}save has no answer after 0.5 s`);
    expect(ending.failure_line).toBe(3);
    const { failure, warnings } = await run(
      pages,
      [SAVE, '- assert: [{ exists: { label: Saving } }]'],
      { timeout: 0.5 },
    );
    expect([failure, warnings]).toEqual([
      null,
      [`POST ${web.url}save had not ended, and the wait for it was given up.`],
    ]);
  });
});

test.each(['navigate: /me', 'reload: {}'])(
  '`%s` waits for the write of the last action',
  async (step) => {
    const page = `${saving(POST)}<script>document.title = document.cookie</script>`;
    const signIn = late((_request, response) =>
      response.writeHead(200, { 'set-cookie': 'me=qa' }).end(),
    );
    const steps = [SAVE, `- ${step}`, '- assert: [{ title: { equals: me=qa } }]'];
    expect((await run({ '/': page, '/me': page, '/save': signIn }, steps)).failure).toBeNull();
  },
);

describe('a dialog that no step expects', () => {
  const page = saving(`if (!(await ${POST}).ok) alert('Save failed')`);
  const THERE = '{ exists: { label: Save } }';

  test.each([
    ['the end', [SAVE], ''],
    [
      'the end, after a check of something else',
      [SAVE, '- assert: [{ exists: { id: error, negate: true } }]'],
      '',
    ],
    [
      'the end of a cleanup',
      [`- assert: [${THERE}]`],
      'cleanup: [{ on: always, steps: [{ tap: { label: Save } }] }]',
    ],
    [
      'a check that there is no alert',
      [SAVE, `- assert: [${THERE}, { exists: { role: alert, negate: true } }]`],
      '',
    ],
    [
      'a check that its words are absent',
      [SAVE, `- assert: [${THERE}, { exists: { text: failed, negate: true } }]`],
      '',
    ],
  ])('fails %s', async (_name, steps, keys) => {
    const failure = async (status) =>
      (await run({ '/': page, '/save': late(json({}, status), 200) }, steps, {}, keys)).failure;
    expect(await failure(500)).toContain('alert dialog said "Save failed". No step expected it');
    expect(await failure(200)).toBeNull();
  });

  test('is no late element', async () => {
    const pages = { '/': page, '/save': late(json({}, 500), 200) };
    const { failure, warnings } = await run(pages, [SAVE, NO_ALERT], { keep: 'failures' });
    expect([failure, warnings.join()]).toEqual([
      expect.stringContaining('Save failed'),
      expect.not.stringContaining('after its timeout'),
    ]);
  });

  test('may greet the user, and an alert may be followed by a check of the outcome', async () => {
    const telling = `${saving(`b.textContent = 'Saved'; alert('Done')`)}<script>confirm('Hello')</script>`;
    const failure = async (steps) => (await run(telling, steps)).failure;
    expect(await failure(['- assert: [{ exists: { id: error, negate: true } }]'])).toBeNull();
    expect(await failure([SAVE, '- assert: [{ exists: { label: Saved } }]'])).toBeNull();
  });

  test.each(['confirm', 'prompt'])('fails the action whose %s it cancels', async (kind) => {
    const asking = saving(`if (${kind}('Sure?')) await ${POST}`);
    const after = (step) => run(asking, [step, `- assert: [${THERE}]`]);
    expect(await after(SAVE)).toMatchObject({
      failure: expect.stringContaining(`${kind} dialog said "Sure?". No step expected it, so`),
      failure_line: 3,
    });
    expect((await after(`${SAVE}\n  dialog: { accept: false }`)).failure).toBeNull();
  });
});

describe('an error page is not the app', () => {
  const status = (code) => (_request, response) =>
    response.writeHead(code, { 'content-type': 'text/html' }).end('<h1>Sorry</h1>');
  const SORRY = '- assert: [{ exists: { label: Sorry } }]';
  const FORM = '<form method=post action=/next><button>Save</button></form>';

  test.each([
    [500, [SAVE, NO_ALERT]],
    [500, [SAVE]],
    [404, ['- navigate: /next']],
    [503, ['- navigate: /next', '- navigate: /']],
  ])('%i after %j fails, unless a step looks at it', async (code, steps) => {
    const failure = async (answer, list) =>
      (await run({ '/': FORM, '/next': answer }, list)).failure;
    expect(await failure(status(code), steps)).toContain(
      `${web.url}next came with status ${code}.`,
    );
    expect(await failure(status(200), steps)).toBeNull();
    expect(await failure(status(code), steps.toSpliced(1, 0, SORRY))).toBeNull();
  });

  test('nor is a first page that is missing, or one that could not be loaded', async () => {
    expect((await run({ '/': status(404) }, NO_ALERT)).failure).toContain('came with status 404');
    const pages = { '/': FORM, '/next': (_request, response) => response.destroy() };
    expect((await run(pages, [SAVE, NO_ALERT])).failure).toContain('could not be loaded');
  });

  test('a refusal may be checked by what it lacks', async () => {
    const { failure } = await run({ '/': FORM, '/next': status(403) }, [
      '- navigate: /next',
      NO_ALERT,
    ]);
    expect(failure).toBeNull();
  });
});
