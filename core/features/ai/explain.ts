// A model's reading of one stored failure.
import path from 'node:path';
import { z } from 'zod';
import {
  type Attempt,
  errorsOf,
  failedPart,
  hasFailed,
  requestsOf,
  treeOf,
} from '../../results/history/attempt.ts';
import { diffOf, type FileEdit } from '../../project/project-selectors.ts';
import { diagnose, type RepairMeans } from '../lab/index.ts';
import { confined, OWNER_ONLY, writeWhole } from '../../base/files.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { failureOf } from '../../engine/evidence/manifest.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { readManifest, readRunFile } from '../../engine/evidence/run-folder.ts';
import { type Advice, adviceName, BLAMES } from '../../results/reports/advice.ts';
import { artifactName } from '../../results/reports/outcome.ts';
import { writeReports } from '../../results/reports/reports.ts';
import { cut } from '../../results/reports/text.ts';
import { loadScenarios } from '../../language/scenario/load.ts';
import { allSteps } from '../../language/scenario/scenario.ts';
import { setValue } from '../../language/scenario/editing/set-value.ts';
import { openStep, stepTimeout } from '../../language/steps/step.ts';
import { ref } from './author/moves.ts';
import { SCREEN_FORMAT } from './author/prompts.ts';
import type { Model } from '../../services/model/model.ts';
import type { Message } from '../../services/model/provider.ts';
import { ScreenText } from '../record/index.ts';

const LATEST = 20;
const LONGEST_BODY = 500;

const SYSTEM = `You explain why an end-to-end test failed, to the engineer who must act on it. The message is JSON with the failure and its evidence. Say whether the test, the app or the environment is to blame, or that it is unknown. Explain in a few plain sentences, and cite the names in "evidence" that you relied on.
Offer a fix only when the test is to blame: retarget, to the ref of the element that the failed step meant, or raiseTimeout. Never offer one that would hide a fault of the app.
${SCREEN_FORMAT}`;

const reading = z.strictObject({
  blame: z.enum(BLAMES),
  explanation: z.string(),
  evidence: z.array(z.string()),
  fix: z.union([
    z.strictObject({ kind: z.literal('retarget'), ref }),
    z.strictObject({ kind: z.literal('raiseTimeout'), seconds: z.number().min(1).max(600) }),
    z.null(),
  ]),
});

type Fix = { edit: FileEdit; before: string; after: string; weakens: boolean };

/** Stores the advice with the run, whose reports then show it. */
export async function explainFailure(
  attempt: Attempt,
  means: RepairMeans & { model: Model; masker: Masker; signal: AbortSignal },
): Promise<{ advice: Advice; edit?: FileEdit }> {
  const { directory, record } = attempt;
  const { model, masker, signal } = means;
  const { artifacts } = failedPart(record);
  const [screen, snapshot] = [new ScreenText(masker), await treeOf(attempt, artifacts)];
  if (snapshot) screen.update(new ElementTree(snapshot));
  const evidence = [...artifacts, ...record.artifacts]
    .filter(({ kind }) => kind !== 'fingerprints')
    .map(({ name }) => name);
  const facts = {
    scenario: record.scenario,
    failure: record.failure,
    warnings: record.warnings,
    steps: record.steps
      .slice(-LATEST)
      .map(({ title, ok, duration_s }) => `${ok ? 'ok' : 'FAILED'} ${duration_s} s ${title}`),
    screen: snapshot && screen.look().split('\n'),
    errors: (await errorsOf(attempt))?.slice(-LATEST).map(({ text }) => text),
    requests: (await requestsOf(attempt))?.slice(-LATEST).map((one) => ({
      request: `${one.method} ${one.url} ${one.status ?? one.failure} ${one.durationMs} ms`,
      body: hasFailed(one) ? cut(masker.text(one.responseBody ?? ''), LONGEST_BODY) : undefined,
    })),
    evidence,
  };
  const text = Masker.serialise(masker.data(facts), JSON.stringify);
  const messages: Message[] = [
    {
      role: 'user',
      text,
      picture: await pictureIn(attempt, artifactName(artifacts, 'screenshot.after')),
    },
  ];
  const reply = await model.ask({ system: SYSTEM, messages, schema: reading }, model.timed(signal));

  const wanted = reply.blame === 'test' ? reply.fix : null;
  const fix =
    wanted?.kind === 'retarget'
      ? await retarget(attempt, means, screen.seenAs(wanted.ref)?.element.ref)
      : wanted && (await raiseTimeout(attempt, means, Math.ceil(wanted.seconds)));
  const advice = masker.data<Advice>({
    blame: reply.blame,
    explanation: reply.explanation,
    evidence: reply.evidence.filter((name) => evidence.includes(name)),
    fix:
      wanted && fix
        ? {
            kind: wanted.kind,
            file: fix.edit.file,
            before: fix.before,
            after: fix.after,
            diff: diffOf(fix.edit),
            weakens: fix.weakens,
          }
        : null,
  });
  const stored = { schema: 'reins.advice.v1', ...advice, usage: model.usage };
  const file = confined(directory, path.join(directory, adviceName(record)), "the run's folder");
  await writeWhole(file, `${JSON.stringify(stored, null, 2)}\n`, OWNER_ONLY.file);
  await writeReports(directory, await readManifest(directory));
  return { advice, edit: fix?.edit };
}

/** A run stores its pictures with the secrets blacked out. */
async function pictureIn(
  { directory }: Attempt,
  name: string | undefined,
): Promise<Message['picture']> {
  const data = name && (await readRunFile(directory, name).catch(() => undefined));
  return data
    ? { data: Masker.blackedOut(data), format: name.endsWith('.png') ? 'png' : 'jpeg' }
    : undefined;
}

async function retarget(
  attempt: Attempt,
  means: RepairMeans,
  picked: string | undefined,
): Promise<Fix | undefined> {
  if (picked === undefined) return undefined;
  const { repair, edit } = await diagnose(attempt, means, picked);
  const { action = 'assert' } = failedPart(attempt.record).step ?? {};
  const weakens = action === 'assert' || action === 'wait';
  return edit && { edit, before: inlineYaml(repair.from), after: inlineYaml(repair.to), weakens };
}

async function raiseTimeout(
  { record }: Attempt,
  { selectors }: RepairMeans,
  seconds: number,
): Promise<Fix | undefined> {
  const [{ file, line }, { step: failed }] = [failureOf(record), failedPart(record)];
  const before = await selectors.read(file);
  const { scenarios, component, components } = loadScenarios(before, file);
  const steps = [
    ...scenarios.flatMap(allSteps),
    ...[component, ...(components?.values() ?? [])].flatMap((one) => one?.steps ?? []),
  ];
  const step = steps.find(
    ({ at, value }) => at.line === line && openStep(value).action === failed?.action,
  );
  const timeout = step && stepTimeout(step.value);
  if (!step?.path || seconds <= (timeout ?? failed?.duration_s ?? 0)) return undefined;
  const { action, definition } = openStep(step.value);
  const isInside = timeout !== undefined && step.value.timeout === undefined;
  const after = setValue(before, ['timeout'], seconds, {
    under: isInside ? [...step.path, action] : step.path,
  });
  return {
    edit: { file, before, after },
    before: `timeout: ${timeout ?? 'the default'}`,
    after: `timeout: ${seconds}`,
    weakens: definition.isCheck ?? false,
  };
}
