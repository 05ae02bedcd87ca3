import { CHROME } from './chrome-cases.ts';
import { MIXED_CHROME, MIXED_SELENIUM } from './mixed-cases.ts';
import { SELENIUM } from './selenium-cases.ts';

const listed = (...sets) =>
  sets.flatMap((set) =>
    Object.entries(set).flatMap(([verdict, cases]) =>
      Object.entries(cases).map(([name, steps]) => ({ name, steps, verdict })),
    ),
  );

export const [RECORDINGS, SIDE_TESTS] = [
  listed(CHROME, MIXED_CHROME),
  listed(SELENIUM, MIXED_SELENIUM),
];
