import { z } from 'zod';
import { expandScenario } from '../../../project/suite.ts';
import { UserError } from '../../../base/errors.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import { failureOf } from '../../../engine/evidence/manifest.ts';
import type { GoalStep } from '../../../engine/run/plan.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import { editScenario } from '../../../language/scenario/editing/edit.ts';
import { loadScenarios } from '../../../language/scenario/load.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { openStep, type Step, stepTitle } from '../../../language/steps/step.ts';
import type { Model } from '../../../services/model/model.ts';
import { Pilot } from '../../record/index.ts';
import { planCheck } from './checks.ts';
import { check } from './moves.ts';
import { ENRICHER } from './prompts.ts';

const REPLAYS = 2;
const BEFORE_ALL = -1;
const proposals = z.strictObject({ checks: z.array(check).max(3) });

/** The file with the assertions that a model proposes, as far as they hold on further replays of every row. */
export async function enrich(
  text: string,
  file: string,
  runtime: Runtime,
  model: Model,
): Promise<string> {
  const loaded = loadScenarios(text, file);
  let enriched = text;
  for (const [position, written] of loaded.scenarios.entries()) {
    const rows = written.skip ? [] : await expandScenario(written, loaded, runtime.target);
    const own = written.steps.map(({ value }) => value);
    if (!rows[0]) continue;
    const checks = await propose(rows[0], own, runtime, model);
    for (const row of Array.from({ length: REPLAYS }, () => rows).flat()) {
      await replayPausing(row, [...checks.keys()], runtime, async (index, { attempt }) => {
        const held = [];
        for (const step of checks.get(index) ?? [])
          if ((await attempt(step)).reason === null) held.push(step);
        checks.set(index, held);
      });
    }
    for (const [index, steps] of [...checks].reverse()) {
      const assert = steps.flatMap((step) => step.assert ?? []);
      if (assert.length > 0)
        enriched = editScenario(enriched, position, {
          op: 'insert',
          index: index + 1,
          step: { assert },
        });
    }
  }
  return enriched;
}

/** By the index of the step that they follow. */
async function propose(
  scenario: Scenario,
  own: Step[],
  runtime: Runtime,
  model: Model,
): Promise<Map<number, Step[]>> {
  const checks = new Map<number, Step[]>();
  const isAction = (step: Step | undefined): boolean =>
    !!step && !openStep(step).definition.isCheck;
  // What is typed shows by itself, and a step that a check follows has its proof.
  const places = [...own.keys()].filter((index) => {
    const [step, next] = [own[index], own[index + 1]];
    return isAction(step) && !step?.fill && (next ? isAction(next) : scenario.expect.length === 0);
  });
  const signal = model.timed(runtime.signal);
  let [pilot, before]: [Pilot?, ElementTree?] = [];
  await replayPausing(
    scenario,
    [BEFORE_ALL, ...own.keys()],
    runtime,
    async (index, { session }) => {
      pilot ??= new Pilot(session, signal);
      const earlier = before;
      before = await pilot.settle(true);
      const changes = pilot.screen.delta().split('\n').filter(Boolean);
      if (!earlier || !places.includes(index) || changes.length === 0) return;
      const { masker } = session;
      const news = {
        step: stepTitle(own[index] as Step),
        changes,
        screen: pilot.screen.look().split('\n'),
      };
      const messages = [
        { role: 'user', text: masker.text(JSON.stringify(masker.data(news))) } as const,
      ];
      const reply = await model.ask({ system: ENRICHER, messages, schema: proposals }, signal);
      const planned = await Promise.allSettled(
        reply.checks.map((one) => planCheck(one, pilot as Pilot)),
      );
      const now = before;
      checks.set(
        index,
        planned.flatMap((one) =>
          one.status === 'fulfilled' && one.value.heldOn(now) && !one.value.heldOn(earlier)
            ? one.value.step
            : [],
        ),
      );
    },
  );
  return checks;
}

/** Pauses after each of the scenario's own steps that has one of those indexes. It must pass. */
async function replayPausing(
  scenario: Scenario,
  indexes: number[],
  runtime: Runtime,
  onPause: (index: number, goalStep: GoalStep) => Promise<void>,
): Promise<void> {
  if (indexes.length === 0) return;
  const pause = (index: number): Scenario['steps'] =>
    indexes.includes(index)
      ? [{ value: { explore: String(index) }, at: scenario.at, lastLine: 0 }]
      : [];
  const all = scenario.steps;
  const steps = all.flatMap((step, at) => [
    ...(step.position === 0 && all[at - 1]?.position === undefined ? pause(BEFORE_ALL) : []),
    step,
    ...(step.position !== undefined && all[at + 1]?.position !== step.position
      ? pause(step.position)
      : []),
  ]);
  const pursue = async (
    goalStep: GoalStep,
  ): Promise<{ outcome: 'met'; reason: string; checked: boolean }> => {
    await onPause(Number(goalStep.step.value.explore), goalStep);
    return { outcome: 'met', reason: '', checked: false };
  };
  const record = await replay({ ...scenario, steps }, runtime, { explorer: { pursue } });
  const { line, reason } = failureOf(record);
  if (!record.ok)
    throw new Unenriched(
      `"${record.scenario}" stopped at line ${line}, so nothing is proposed.\n${reason}`,
    );
}

export class Unenriched extends UserError {}
