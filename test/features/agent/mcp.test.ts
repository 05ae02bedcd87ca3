import { expect, test } from 'vitest';
import { PASSWORD, projectFor, startShop } from '../ai/projects.ts';
import { expectRefusal } from '../../hosts/cli/cli.ts';
import { CLI } from '../../e2e/fixtures/processes.ts';
import { connect } from './mcp-client.ts';

test('the official client completes a purchase, and saves it as a scenario that passes', async () => {
  const { cwd, reins, read } = await projectFor(await startShop());
  const { client, tools, meter, call } = await connect([CLI, 'mcp'], cwd);
  expect(tools.map(({ name }) => name)).toEqual([
    'session',
    'look',
    'flow',
    'screenshot',
    'scenario',
    'run',
    'inspect',
  ]);
  expect(meter.tools).toBeLessThan(4000);

  expect(await call('session', { action: 'start' })).toContain('@signin.email');
  const shop = await call('flow', {
    steps: [
      'type @signin.email qa@example.com',
      'type @signin.password ${secrets.SHOP_PASSWORD}',
      'tap @signin.submit',
    ],
  });
  const add = /Sencha[^]*?(e\d+) button "Add to cart"/.exec(shop)[1];
  const steps = [
    `tap ${add}`,
    'tap @nav.cart',
    'tap @cart.checkout',
    'type @checkout.address 1 Example Street',
    'tap @checkout.confirm',
    'assert @order.total text $8.50',
  ];
  expect(await call('flow', { steps })).toMatch(/^ok 6\/6/);
  expect(await call('screenshot')).toMatchObject({
    type: 'image',
    data: expect.stringMatching(/^\/9j\//),
  });
  await expect(call('look', { find: '--headed' })).rejects.toThrow('is no ref');
  await expect(call('flow', { step: [] })).rejects.toThrow('steps');
  expect(await call('scenario', { action: 'save', file: 'scenarios/buy.yaml' })).toContain(
    '9 steps',
  );
  expect(read('scenarios/buy.yaml')).not.toContain(PASSWORD);
  expect(await call('run')).toMatch(/^PASS/m);
  expect(await call('inspect')).toContain('checkout.confirm');

  const { uri } = (await client.listResources()).resources.find(({ name }) =>
    name.startsWith('Run '),
  );
  expect(JSON.parse((await client.readResource({ uri })).contents[0].text).ok).toBe(true);
  await expect(
    client.readResource({ uri: uri.replace('manifest.json', '..%2F..%2F.env') }),
  ).rejects.toThrow("is not in the run's folder");
  await client.close();
  expectRefusal(await reins('device', 'status'), 0, 'No session');
});

test('prints the set-up for each client, with the config by its full path', async () => {
  const { reins, cwd } = await projectFor('http://127.0.0.1:1/');
  const { args } = JSON.parse((await reins('mcp', '--print-config', 'Claude Desktop')).stdout)
    .mcpServers.reins;
  expect(args.slice(1)).toEqual(['mcp', '--config', expect.stringContaining(cwd)]);
  expectRefusal(await reins('mcp', '--print-config', 'codx'), 2, 'codex');
});
