// test/soak/imports.spec.ts shows that the real tools give these verdicts.
import { expect, test } from 'vitest';
import { convert } from '../../../../core/features/convert/import/convert.ts';
import { runYaml } from '../../../fixtures/run-steps.ts';
import { useWeb } from '../../../fixtures/web.ts';
import { recorded, side } from '../sources.ts';
import { RECORDINGS, SIDE_TESTS } from './cases.ts';
import { SITE } from './site.ts';

const web = useWeb();

/** The sources name another site than the target's. */
async function expectVerdict(source, verdict) {
  const { text, unconverted, passwords } = convert({ file: 'a', text: source }, {});
  expect(unconverted).toEqual([]);
  const [last, indent] = [...text.matchAll(/^( {4,6})- (?!name:)\w+:(?:.|\n\1 )*/gm)].at(-1);
  const limit =
    verdict === 'fails' && !last.includes('timeout:') ? `${indent}  timeout: 0.3\n` : '';
  const { manifest, failures } = await runYaml(text + limit, web.serve(SITE), {
    environment: Object.fromEntries(passwords),
  });
  const failed = manifest.scenarios[0].steps.map(({ ok }) => ok).indexOf(false);
  if (verdict === 'passes') expect(failures, text).toEqual([null]);
  else expect(failed, `${failures[0]}\n${text}`).toBe(manifest.scenarios[0].steps.length - 1);
}

test.each(RECORDINGS)('Chrome: $name: it $verdict', ({ steps, verdict }) =>
  expectVerdict(recorded(steps), verdict),
);

test.each(SIDE_TESTS)('Selenium: $name: it $verdict', ({ steps, verdict }) =>
  expectVerdict(side({ A: steps }), verdict),
);
