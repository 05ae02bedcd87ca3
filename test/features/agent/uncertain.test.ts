import { expect, test } from 'vitest';
import { AgentSession } from '../../../core/features/agent/agent-session.ts';
import { Masker } from '../../../core/engine/evidence/masking/masker.ts';
import { Bindings } from '../../../core/engine/session/bindings.ts';
import { testTarget } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

test('an input that the page never acknowledges is uncertain, is sent once, and bars actions until a read', async () => {
  const [payments, arrived] = [[], Promise.withResolvers()];
  const backend = web.serve({
    '/': `<button onclick="const call = new XMLHttpRequest(); call.open('GET', '/pay', false); call.send()">Pay</button><button>Other</button>`,
    '/pay': (_request, response) => arrived.resolve(payments.push(response)),
  });
  const [target, masker] = [testTarget(web.url), new Masker()];
  const runtime = async (signal) => ({
    target,
    backend,
    masker,
    signal,
    bindings: new Bindings(target, {}),
  });
  const agent = new AgentSession({ target, masker, runtime, close: async () => {} });
  const order = (words, flags = {}) =>
    agent.handle({ command: 'device', words, flags, cwd: '.' }, new AbortController().signal);

  expect(await order(['tap', 'label=Pay'], { timeout: '1' })).toMatchObject({
    status: 'uncertain',
  });
  await arrived.promise;
  payments[0].end();
  expect(await order(['tap', 'label=Other'])).toEqual({
    status: 'failed',
    text: expect.stringContaining('Look first'),
  });
  await order(['look']);
  expect(await order(['tap', 'label=Other'])).toMatchObject({ status: 'ok' });
  expect([payments.length, agent.pilot.steps.length]).toEqual([1, 1]);
  await agent.close();
});
