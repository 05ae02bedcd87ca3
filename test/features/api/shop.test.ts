import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { discover, plan, run } from '../../../core/hosts/cli/library.ts';
import { runCli } from '../../hosts/cli/cli.ts';
import { startShopApi } from './fixtures.ts';

const failuresOf = ({ scenarios }) =>
  scenarios.flatMap(({ scenario, failure }) => (failure ? `${scenario}: ${failure}` : []));

async function planBoth(cwd) {
  const [all] = await Promise.all([
    plan({ cwd, all: true, out: 'scenarios/all.yaml' }),
    plan({ cwd, intent: 'intents.yaml', out: 'scenarios/intents.yaml' }),
  ]);
  return all;
}

test('the plans pass on the healthy shop, and leave its data as it was', async () => {
  const { cwd, url, crates } = await startShopApi();
  await fetch(`${url}api/crates`, {
    method: 'POST',
    headers: { 'x-api-key': 'harbour-key-5120' },
    body: '{"teaSlug":"assam","kilos":3}',
  });
  const before = await crates();
  const results = {
    plan: await plan({ cwd, all: true, run: true }),
    discover: await discover({ cwd, check: true }),
  };
  const intents = await plan({ cwd, intent: 'intents.yaml', run: true });
  expect([...failuresOf(results.plan.run), ...failuresOf(intents.run)]).toEqual([]);
  expect([before.length, await crates(), await crates('hillside-key-7733')]).toEqual([
    1,
    before,
    [],
  ]);
  expect(readdirSync(join(cwd, '.reins', 'pending'))).toEqual([]);
  await expect(results.plan.yaml).toMatchFileSnapshot('golden/all.plan');
  await expect(intents.yaml).toMatchFileSnapshot('golden/intents.plan');
  for (const [kind, result] of Object.entries(results)) {
    const validate = new Ajv2020({ strict: false }).compile(
      JSON.parse((await runCli(['schema', kind], { cwd })).stdout),
    );
    expect([result.ok, validate(result), validate.errors]).toEqual([true, true, null]);
  }
});

// Those of one row do not hide each other.
test.each(
  [
    [{ 'wrong-status': /reserveCrate: Expected status 201, but it is 200/ }],
    [
      {
        'missing-event': /reserveCrate succeeds: .*found 0 on crates\/\d+\/reserved/,
        'price-as-text': /listTeas: .*\$\[0\].cents must be integer/,
      },
    ],
    [
      {
        'wrong-event': /reserveCrate succeeds: .*\$.kilos must be integer/,
        'no-key-needed': /listCrates: Expected status 401, but it is 200/,
      },
    ],
    [
      {
        'missing-field': /getCrate: .*must have required property 'kilos'/,
        'no-limit': /changeCrate: .*\n.*kilos is too large/,
        'any-packing': /reserveCrate: .*\n.*packing is not of its enum/,
        'other-tenant': /getCrate: Expected status 401 or 404, but it is 200/,
      },
    ],
    [
      {
        'crash-on-bad-input': /reserveCrate: .*\n.*teaSlug is missing\n.*but it is 500/,
        'leaky-list': /listCrates: Expected .* not to exist/,
        'lost-update': /getCrate: Expected \$.kilos to equal 20, but it is 5/,
        'not-deleted': /getCrate: Expected status 404, but it is 200/,
      },
    ],
  ].map(([defects]) => [Object.keys(defects).join(), Object.values(defects)]),
)('the plans catch %s', async (defects, wanted) => {
  const { cwd, crates } = await startShopApi(defects);
  await planBoth(cwd);
  // A missing event is waited out.
  const failures = failuresOf(
    await run({ cwd, workers: 4, timeout: defects.includes('missing-event') ? 1 : 20 }),
  ).join('\n');
  for (const pattern of wanted) expect(failures).toMatch(pattern);
  if (!defects.includes('not-deleted')) expect(await crates()).toEqual([]);
});

test('the plans catch a route that the contract lacks, and one that the source does', async () => {
  const { cwd } = await startShopApi();
  const file = join(cwd, 'shop', 'wholesale.js');
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(
      "app.post('/api/crates/:id/ship'",
      "app.post('/api/crates/:id/send'",
    ),
  );
  const { ok, run: ran } = await plan({ cwd, all: true, run: true });
  expect([ok, ...failuresOf(ran)]).toEqual([
    false,
    expect.stringMatching(
      /POST \/crates\/\{id\}\/send is undocumented \(shop\/wholesale.js:\d+\)\n.*POST \/crates\/\{id\}\/ship is unimplemented \(openapi.yaml:\d+\)/,
    ),
  ]);
  expect((await runCli(['discover', '--check'], { cwd })).code).toBe(1);
});

test('lint and doctor check the contracts, the API and the broker', async () => {
  const { cwd } = await startShopApi();
  await planBoth(cwd);
  expect(await runCli(['doctor'], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/contracts are valid[^]*API answers[^]*broker takes/),
  });
  appendFileSync(join(cwd, 'openapi.yaml'), 'tags: 5\n');
  appendFileSync(join(cwd, 'asyncapi.yaml'), 'operations: 5\n');
  expect(await runCli(['lint'], { cwd })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^openapi.yaml:[^]*tags[^]*^asyncapi.yaml:.*operations/m),
  });
  await expect(plan({ cwd, all: true, out: 'scenarios/all.yaml' })).rejects.toThrow(
    'exists already',
  );
});
