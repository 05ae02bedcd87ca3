import { expect } from 'vitest';
import { resolveOne } from '../../core/element/match.ts';
import { ElementTree } from '../../core/element/tree.ts';
import { Recorder } from '../../core/record/recorder.ts';
import { SecretStore } from '../../core/record/secret-store.ts';
import { listItem, stepLines } from '../../core/scenario/format.ts';
import { runSteps } from '../fixtures/run-steps.ts';

/** Records what `act` does, checks that it replays to the same title, and gives the steps as YAML. */
export async function record(web, html, act) {
  const session = await web.open(html);
  const app = session.app();
  const secrets = new SecretStore();
  const [steps, warnings] = [[], []];
  const recorder = new Recorder(session, secrets, {
    append: (step) => steps.push(step),
    replaceLast: (step) => steps.splice(-1, 1, step),
    removeLast: () => steps.pop(),
    warn: (message) => warnings.push(message),
  });

  const find = async (css) =>
    resolveOne(new ElementTree(await app.snapshot({ only: [{ css }] })), { css }).element;
  const pointOf = async (place) => {
    if (typeof place !== 'string') return place;
    await expect.poll(() => find(place), { timeout: 10_000 }).toBeDefined();
    const [x, y, width, height] = (await find(place)).frame;
    return { x: x + width / 2, y: y + height / 2 };
  };
  const pointer = (phase, point, more) =>
    recorder.handle({ kind: 'pointer', phase, point, ...more });
  const user = {
    recorder,
    find,
    pointOf,
    pointer,
    move: async (place) => pointer('move', await pointOf(place)),
    async click(place, { times = 1, ...more } = {}) {
      const point = await pointOf(place);
      await pointer('move', point);
      for (let clicks = 1; clicks <= times; clicks++) {
        await pointer('down', point, { clicks, ...more });
        await pointer('up', point, { clicks, ...more });
      }
    },
    async type(text) {
      for (const key of text) await recorder.handle({ kind: 'type', text: key });
    },
    press: (keys) => recorder.handle({ kind: 'press', keys }),
  };
  await act(user);
  recorder.stop();

  const lines = steps.flatMap((step) => listItem(stepLines(step), ''));
  const { title } = await app.snapshot({ only: [] });
  const sameEnd = `- assert: [{ title: { equals: ${JSON.stringify(title.replaceAll('${', '$$${'))} } }]`;
  const environment = Object.fromEntries(secrets.held);
  expect([
    lines,
    await runSteps([...lines, sameEnd].join('\n'), web.backend, { environment, timeout: 10 }),
  ]).toEqual([lines, null]);
  return { lines, warnings, secrets: environment, masker: session.masker };
}
