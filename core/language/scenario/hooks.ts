// Steps around a scenario's own, as a scenario or a target's config gives them.
import type { z } from 'zod';
import { assertion } from '../steps/assertion.ts';
import { fields, list, type Path } from '../steps/schema/fields.ts';
import { nestedSteps, openStep, type Step, step } from '../steps/step.ts';
import type { Hooks, Located, LocatedStep } from './scenario.ts';
import { outcome } from './settings.ts';
import type { YamlSource } from './yaml-source.ts';

export const hooksShape = {
  setup: list(step).describe(
    "Steps that run first, after the target's. A failure skips `steps` and `expect`.",
  ),
  cleanup: list(
    fields(
      { on: outcome(['always', 'success', 'failure']), steps: list(step) },
      { example: '{ on: always, steps: [] }' },
    ),
  ).describe(
    "`[{ on: always | success | failure, steps }]`, run on every exit, before the target's. A failing entry fails the scenario; later ones still run.",
  ),
  interrupts: list(
    fields(
      { condition: assertion, steps: list(step).optional() },
      { reserved: ['systemAlert', 'tipKit'] },
    ),
  ).describe(
    '`[{ condition, steps }]` deal with what may appear at any time, such as a cookie banner.',
  ),
};

type WrittenHooks = { [Key in keyof Hooks]?: z.output<(typeof hooksShape)[Key]> };

export function locate<Value>(source: YamlSource, value: Value, path: Path): Located<Value> {
  return { value, path, at: source.locate(path), lastLine: source.lastLineOf(path) };
}

export function locateStep(source: YamlSource, value: Step, path: Path): LocatedStep {
  const nested = nestedSteps(value).map(
    ([key, steps]) =>
      [key, locateSteps(source, steps, [...path, openStep(value).action, key])] as const,
  );
  return {
    ...locate(source, value, path),
    ...(nested.length > 0 && { nested: Object.fromEntries(nested) }),
  };
}

export function locateSteps(source: YamlSource, steps: Step[], path: Path): LocatedStep[] {
  return steps.map((value, at) => locateStep(source, value, [...path, at]));
}

export function locateHooks(
  source: YamlSource,
  { setup = [], cleanup = [], interrupts = [] }: WrittenHooks,
  pathOf: (key: keyof Hooks) => Path,
): Hooks {
  return {
    setup: locateSteps(source, setup, pathOf('setup')),
    cleanup: cleanup.map(({ on, steps }, at) => ({
      on,
      steps: locateSteps(source, steps, [...pathOf('cleanup'), at, 'steps']),
    })),
    interrupts: interrupts.map(({ condition, steps = [] }, at) => ({
      condition: locate(source, condition, [...pathOf('interrupts'), at, 'condition']),
      steps: locateSteps(source, steps, [...pathOf('interrupts'), at, 'steps']),
    })),
  };
}
