import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { editScenario } from '../../../core/language/scenario/editing/edit.ts';
import { loadScenarios } from '../../../core/language/scenario/load.ts';
import { editLoaded, loadChanged } from '../../../core/language/scenario/editing/long-flow.ts';

const SPELLINGS = [
  '    - tap: { id: a }\n',
  '    # Why\n    - tap: { id: b } # How\n',
  '    - fill:\n        into: { id: c }\n        text: |\n          - tap: x\n\n',
  '    -\n      press: Enter\n',
  '    - if: { condition: { exists: { id: f } }, then: [back: {}] }\n',
  '\n    - { tap: { id: d } }\n',
];

test('a long flow is edited and loaded just as a short one is', () => {
  const edits = fc.record({
    op: fc.constantFrom('insert', 'replace', 'remove', 'duplicate'),
    index: fc.integer({ min: 18, max: 29 }),
    step: fc.constant({ tap: { label: 'New' } }),
  });
  const spellings = fc.array(fc.constantFrom(...SPELLINGS), { minLength: 30, maxLength: 32 });
  let shared = 0;
  fc.assert(
    fc.property(spellings, edits, fc.constantFrom('\n', '\r\n'), (steps, edit, lineBreak) => {
      const text =
        `- name: First\n  steps: [back: {}]\n- name: Long\n  steps:\n${steps.join('')}  expect: [exists: { id: e }]\n`.replaceAll(
          '\n',
          lineBreak,
        );
      const before = { text, loaded: loadScenarios(text, 'flow') };
      const edited = editLoaded(before, 1, edit);
      expect(edited).toBe(editScenario(text, 1, edit));
      const loaded = loadChanged(before, 1, edited, 'flow');
      expect(loaded).toEqual(loadScenarios(edited, 'flow'));
      if (loaded.scenarios[1].steps[0] === before.loaded.scenarios[1].steps[0]) shared++;
    }),
    { seed: 6, numRuns: 40 },
  );
  expect(shared).toBeGreaterThan(10);
});
