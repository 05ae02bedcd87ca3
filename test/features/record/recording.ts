import { join } from 'node:path';
import { expect } from 'vitest';
import { resolveOne } from '../../../core/language/element/match.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { sendInput } from '../../../core/features/record/send-input.ts';
import { ObservedApp } from '../../../core/features/record/observed-app.ts';
import { Recorder } from '../../../core/features/record/recorder.ts';
import { SecretStore } from '../../../core/services/studio/secret-store.ts';
import { listItem, stepLines } from '../../../core/language/scenario/editing/format.ts';
import { runSteps } from '../../fixtures/run-steps.ts';
import { tempFolder } from '../../fixtures/temp-folder.ts';

const SOON = { timeout: 15_000 };

/**
 * Records what `act` does, checks that it replays to the same title, and gives the steps as YAML.
 * In a `window`, input goes straight to the page, and the recorder only hears of it.
 */
export async function record(web, html, act, way = 'mirror', redact = {}, settings = {}) {
  const session = await web.open(html);
  Object.assign(session.target, settings);
  const app = session.app();
  const root = tempFolder({ 'cup.txt': 'sencha' });
  const secrets = new SecretStore(() => session.masker.with(redact));
  const [steps, warnings] = [[], []];
  const observed = way === 'window' ? new ObservedApp(app) : undefined;
  const sink = {
    append: (step) => steps.push(step),
    replaceLast: (step) => steps.splice(-1, 1, step),
    removeLast: () => steps.pop(),
    warn: (message) => warnings.push(message),
  };
  const recorder = new Recorder(session, secrets, sink, observed);

  let turn = Promise.resolve();
  const inTurn = (work) => (turn = turn.then(work));
  if (observed) {
    await app.observe((observation) => {
      observed.add(observation);
      void inTurn(() => observed.replay((input) => recorder.handle(input)));
    });
  }
  const send = (input) => (observed ? sendInput(app, input) : inTurn(() => recorder.handle(input)));
  const answers = [];
  session.askAbout = async (dialog) => {
    const [accept, text = ''] = answers.shift();
    dialog.answer(accept, text);
    if (!observed) void inTurn(() => recorder.noteDialog(dialog.kind, accept, text));
  };
  session.listen((event) => {
    if (event.type === 'dialogClosed')
      void inTurn(() => recorder.noteDialog(event.kind, event.accept, event.text));
  });

  const find = async (css) =>
    resolveOne(new ElementTree(await app.snapshot({ only: [{ css }] })), { css }).element;
  const pointOf = async (place) => {
    if (typeof place !== 'string') return place;
    await expect.poll(() => find(place), SOON).toBeDefined();
    const [x, y, width, height] = (await find(place)).frame;
    return { x: x + width / 2, y: y + height / 2 };
  };
  const pointer = (phase, point, more) => send({ kind: 'pointer', phase, point, ...more });
  const title = async () => (await app.snapshot({ only: [] })).title;
  const user = {
    way,
    recorder,
    send,
    find,
    pointOf,
    pointer,
    move: async (place) => pointer('move', await pointOf(place)),
    async click(place, { times = 1, ...more } = {}) {
      const point = await pointOf(place);
      await pointer('move', point);
      // As with a person's hand, the move is dealt with before the press comes.
      await user.settled();
      for (let clicks = 1; clicks <= times; clicks++) {
        await pointer('down', point, { clicks, ...more });
        await pointer('up', point, { clicks, ...more });
      }
    },
    async drag(from, to) {
      const [start, end] = [await pointOf(from), await pointOf(to)];
      await pointer('move', start);
      await pointer('down', start, { button: 'left' });
      for (const part of [0.2, 0.4, 0.7, 0.9, 1]) {
        const point = {
          x: start.x + (end.x - start.x) * part,
          y: start.y + (end.y - start.y) * part,
        };
        await pointer('move', point, { button: 'left' });
      }
      await pointer('up', end, { button: 'left' });
    },
    async type(text) {
      for (const key of text) await send({ kind: 'type', text: key });
    },
    press: (keys) => send({ kind: 'press', keys }),
    sees: (text) => expect.poll(title, SOON).toBe(text),
    /** How to answer the next dialog. */
    willAnswer: (accept, text) => answers.push([accept, text]),
    async chooseFile() {
      let ref;
      await expect.poll(async () => (ref = await app.takeFileChooser()), SOON).toBeDefined();
      await inTurn(() => recorder.noteUpload(['cup.txt']));
      await app.setFiles(ref, [join(root, 'cup.txt')]);
    },
    async goToTab(id) {
      await expect.poll(async () => (await app.tabs()).map((tab) => tab.id), SOON).toContain(id);
      await inTurn(() => app.switchTab(id));
    },
    /** A window's new documents are listened to a moment after they appear. */
    async isHeard(place) {
      const point = await pointOf(place);
      let nudges = 0;
      const heard = async () => {
        const before = turn;
        await pointer('move', nudges++ % 2 ? point : { x: point.x, y: point.y + 40 });
        return turn !== before && nudges % 2 === 0;
      };
      await expect.poll(heard, SOON).toBe(true);
    },
    /** Every input so far has been recorded. */
    async settled() {
      for (let seen; seen !== turn;) {
        await app.snapshot({ only: [] });
        await (seen = turn);
      }
    },
    steps,
  };
  await act(user);
  await user.settled();
  await recorder.stop();

  const lines = steps.flatMap((step) => listItem(stepLines(step), ''));
  const end = await title();
  const sameEnd = `- assert: [{ title: { equals: ${JSON.stringify(end.replaceAll('${', '$$${'))} } }]`;
  const environment = Object.fromEntries(secrets.held);
  const failure = await runSteps([...lines, sameEnd].join('\n'), web.backend, {
    environment,
    timeout: 10,
    root,
  });
  expect([lines, failure]).toEqual([lines, null]);
  return { lines, warnings, title: end, secrets: environment, masker: session.masker };
}
