import { describe, expect, test } from 'vitest';
import { useWeb } from '../../fixtures/web.ts';
import { HARD_PAGES } from './hard-pages.ts';
import { record } from './recording.ts';

const web = useWeb();
const fitting = (wanted) => (wanted instanceof RegExp ? expect.stringMatching(wanted) : wanted);

describe.each(['mirror', 'window'])('in the %s, records and replays', (way) => {
  const cases = Object.entries(HARD_PAGES).filter(([, { ways = [way] }]) => ways.includes(way));
  test.each(cases)('%s', { timeout: 180_000 }, async (_name, { page, act, steps, title }) => {
    const recorded = await record(web, typeof page === 'string' ? page : page(web), act, way);
    // Reaching a field by Tab is no part of what a case is about.
    const written = `\n${recorded.lines.join('\n')}`
      .split('\n- ')
      .filter((step) => step && step !== 'press: Tab');
    expect(written).toEqual(steps.map(fitting));
    expect(recorded).toMatchObject({ title: fitting(title), warnings: [] });
  });
});
