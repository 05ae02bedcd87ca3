import { expect, test } from 'vitest';
import { addApiSteps } from '../../core/features/api/steps/add-steps.ts';
import { setValue } from '../../core/language/scenario/editing/set-value.ts';
import { loadStep } from '../../core/language/scenario/load.ts';
import { STEPS } from '../../core/language/steps/step.ts';
import { fieldsOf, fieldValue } from '../../renderer/steps/step-fields.ts';

addApiSteps();

test("typing each field's example into a step's form gives the step's example", () => {
  const withForm = Object.entries(STEPS).filter(
    ([, definition]) => fieldsOf(definition).length > 0,
  );
  expect(withForm.map(([name]) => name)).toEqual(
    expect.arrayContaining(['navigate', 'http', 'exec', 'eval', 'use', 'generate']),
  );
  for (const [name, definition] of withForm) {
    const typed = fieldsOf(definition).reduce(
      (text, { keys, kind, example }) => setValue(text, [name, ...keys], fieldValue(kind, example)),
      `${name}:`,
    );
    expect(loadStep(typed), typed).toEqual(loadStep(`${name}: ${definition.example}`));
  }
});

test('a field that cannot be read says why', () => {
  expect(() => fieldValue('pairs', 'a: 1\nb')).toThrow('name: value, which “b” is not');
  expect(() => fieldValue('yaml', '{ a: ')).toThrow('not valid YAML');
});
