import { failureOf, type StepRecord } from '../../../engine/evidence/manifest.ts';
import type { History, Series } from '../../../results/history/history.ts';
import { gist } from '../../../results/reports/text.ts';
import {
  type FailedSample,
  type Sample,
  type Samples,
  samplesOf,
  type Sign,
  tracking,
} from './evidence.ts';
import { cover, idleInput, misnamed, mistaken } from './screen-signs.ts';
import {
  answerOrders,
  answersAfterInput,
  answersHolding,
  FIGURE,
  failedRequests,
  pageErrors,
  statuses,
  unanswered,
  unfinishedPolls,
} from './traffic-signs.ts';

export type Cause =
  'selector' | 'timing' | 'network' | 'overlay' | 'state-leak' | 'app-error' | 'value' | 'unknown';

export interface FlakeReport {
  scenario: string;
  file: string;
  cause: Cause;
  /** How many runs of each kind were compared. */
  passing: number;
  failing: number;
  /** The first step at which they part. */
  step: { index: number; title: string; file: string; line: number } | null;
  failure: string | null;
  /** What the failing runs show, and no passing run does. */
  evidence: string[];
  /** How many more failed at other steps, perhaps for another cause. */
  failingElsewhere: number;
  advice: string;
  newestPassing: { runUuid: string; runId: string; sid: string } | null;
  newestFailing: { runUuid: string; runId: string; sid: string } | null;
}

const ADVICE: Record<Exclude<Cause, 'unknown'>, string> = {
  selector:
    'Name the element by something that stays. `reins check` lists the selectors that hold.',
  timing:
    'Wait for what the step needs before it, or give it a longer timeout. `--hunt` looks for the wait.',
  network: 'Mend the service or the way that the page handles its answers, or mock the request.',
  overlay: 'Add an `interrupts` entry that closes it, or turn it off for tests.',
  'state-leak': 'Give each scenario its own data, or undo the change in `cleanup`.',
  'app-error': "This is the app's bug. Report it with the error.",
  value:
    'The app shows another value in some runs. Look at its data, or at how it works the value out.',
};

const VALUE_CHECKS = ['text', 'label', 'value', 'attribute', 'count', 'title'];
/** After so many passes, a stretch of failures is over. */
const PASSES_OF_A_MEND = 5;

type Rule = [
  cause: Exclude<Cause, 'unknown'>,
  signs: (samples: Samples) => Sign[] | Promise<Sign[]>,
];

/** For a sign that only a failure can show: most of the failing runs must, the newest among them. */
function inMost(signOf: (sample: FailedSample, passing: Sample[]) => Sign | undefined | false) {
  return ({ failing, passing }: Samples): Sign[] => {
    const signs = failing.map((sample) => signOf(sample, passing));
    return signs[0] && signs.filter(Boolean).length * 2 > failing.length ? [signs[0]] : [];
  };
}

const tracked = (signsOf: (sample: Sample) => Sign[] | undefined) => (samples: Samples) =>
  tracking(samples, signsOf);

/** Roots come before what they lead to: a leak makes a request fail, which makes the page throw. */
const RULES: Rule[] = [
  ['state-leak', leaks],
  ['network', tracked(failedRequests)],
  ['app-error', tracked((sample) => pageErrors(sample, true))],
  ['overlay', inMost(cover)],
  ['timing', inMost(cameLate)],
  ['timing', unfinishedPolls],
  ['network', tracked(unanswered)],
  ['app-error', tracked((sample) => pageErrors(sample, false))],
  [
    'network',
    (samples) => tracking(samples, answerOrders).filter(({ name }) => name.startsWith('same')),
  ],
  ['selector', inMost(misnamed)],
  ['timing', tracked(answersAfterInput)],
  ['network', tracked(answerOrders)],
  ['selector', inMost(mistaken)],
  ['timing', async (samples) => [await idleInput(samples)].filter((sign) => sign !== undefined)],
  ['network', tracked(statuses)],
  ['value', otherValue],
];

/** A check found its element, which held something else. An answer may show where that came from. */
function otherValue(samples: Samples): Sign[] {
  const [sign] = inMost(({ culprit, step, record }) => {
    const failed = (step?.assertion_results ?? record.expect_results).find(({ ok }) => !ok);
    const text = gist(failed?.reason ?? '').replace(/( after [\d.]+ s)?\.$/, '');
    return (
      !culprit &&
      VALUE_CHECKS.includes(failed?.kind ?? '') && {
        name: 'value',
        text: `The value differs: ${text}`,
        step: step?.index,
      }
    );
  })(samples);
  if (!sign) return [];
  const figures = sign.text.split(', but ')[1]?.match(FIGURE) ?? [];
  return [sign, ...tracking(samples, answersHolding(figures))];
}

function cameLate({ record, culprit, step }: FailedSample): Sign | false {
  const late = record.came_after_s;
  const text = `What the step waited for came ${late === undefined ? 'just' : `${late} s`} after its timeout`;
  return (
    (late !== undefined || culprit?.problem === 'late') && { name: 'late', text, step: step?.index }
  );
}

const ORDER = {
  notBefore: { name: 'notBefore', text: 'had not run before it' },
  justBefore: { name: 'justBefore', text: 'ran just before it' },
  before: { name: 'before', text: 'had run before it' },
  since: { name: 'since', text: 'had run since it last did' },
};

function leaks(samples: Samples): Sign[] {
  // With fewer, the order of the runs tracks the verdict by chance.
  if (Math.min(samples.passing.length, samples.failing.length) < 2) return [];
  const all = [...samples.passing, ...samples.failing];
  const placesIn = new Map(
    all.map((sample) => [sample, new Map(sample.ranBefore.map((key, at) => [key, at]))]),
  );
  const others = [...new Set(all.flatMap(({ ranBefore }) => ranBefore))];
  const own = samples.failing[0]?.record.key ?? '';
  return others
    .flatMap((key) => {
      const name = key === own ? 'This scenario itself' : `"${key.replace(/^.*?::/, '')}"`;
      return tracking(samples, (sample) => {
        const places = placesIn.get(sample);
        const at = places?.get(key);
        if (at === undefined) return key === own ? [] : [ORDER.notBefore];
        return [
          ...(at === sample.ranBefore.length - 1 ? [ORDER.justBefore] : []),
          ORDER.before,
          ...(at > (places?.get(own) ?? -1) ? [ORDER.since] : []),
        ];
      }).map((sign) => ({ ...sign, text: `${name} ${sign.text}` }));
    })
    .sort((a, b) => Number(a.name === 'notBefore') - Number(b.name === 'notBefore'))
    .slice(0, 1);
}

/** Contrasts a scenario's passing and failing runs. */
export async function explainFlake(series: Series, history: History): Promise<FlakeReport> {
  const samples = await samplesOf(series, history);
  const { passing, failing, elsewhere, sinceMend, passedSince } = samples;
  const [[newest], [passed]] = [failing, passing];
  const nameOf = (sample: Sample | undefined): FlakeReport['newestFailing'] =>
    sample ? { runUuid: sample.runUuid, runId: sample.runId, sid: sample.record.sid } : null;
  const report = (cause: Cause, signs: Sign[], advice: string, compared = failing): FlakeReport => {
    const at = Math.min(
      ...signs.map(({ step }) => step ?? Infinity),
      newest?.step?.index ?? Infinity,
    );
    const step = newest?.record.steps.find(({ index }) => index === at);
    const failure = newest && failureOf(newest.record);
    const place = step
      ? asWrittenIn(samples.newest, step)
      : failure && { ...failure, index: newest.record.steps.length };
    const line = newest?.step ? asWrittenIn(samples.newest, newest.step).line : failure?.line;
    return {
      scenario: series.scenario,
      file: series.file,
      cause,
      passing: passing.length,
      failing: compared.length,
      step: place
        ? { index: place.index, title: place.title, file: place.file, line: place.line }
        : null,
      failure: failure ? `Line ${line}: ${gist(failure.reason)}` : null,
      evidence: signs.slice(0, 3).map(({ text }) => `${text.replaceAll('  in ', ' in ')}.`),
      failingElsewhere: elsewhere,
      advice,
      newestPassing: nameOf(passed),
      newestFailing: nameOf(newest),
    };
  };

  if (!newest || !passed) {
    const lacking = newest ? 'passing' : 'failing';
    return report(
      'unknown',
      [],
      `There is no ${lacking} run of this version of the scenario. Try \`reins run --repeat 10\`, or \`--hunt\`.`,
    );
  }
  if (sinceMend.length === 0 && passedSince >= PASSES_OF_A_MEND)
    return report(
      'unknown',
      [],
      `It failed in every run for a while, and has passed ${passedSince} times since. That break is over.`,
    );
  // What broke it for a while need not be what makes it flake now.
  const isMended = sinceMend.length > 0 && sinceMend.length < failing.length;
  for (const compared of isMended ? [failing, sinceMend] : [failing])
    for (const [cause, signsOf] of RULES) {
      const signs = await signsOf({ passing, failing: compared });
      if (signs.length > 0) return report(cause, signs, ADVICE[cause], compared);
    }
  return report(
    'unknown',
    [],
    `Nothing that the runs kept tracks the verdict. ${whatToCapture(samples)}`,
  );
}

/** The same step in the newest run, which has today's lines. */
function asWrittenIn(newest: Sample | undefined, step: StepRecord): StepRecord {
  return (
    newest?.record.steps.find(({ index, title }) => index === step.index && title === step.title) ??
    step
  );
}

function whatToCapture({ passing, failing }: Samples): string {
  const all = [...passing, ...failing];
  if (all.some(({ errors }) => !errors))
    return 'Some of their folders are gone: run it again with `--repeat 10`.';
  if (all.some(({ requests }) => !requests)) return 'Run it again with `--network`.';
  if (passing.some(({ record }) => record.steps.some(({ artifacts }) => artifacts.length === 0)))
    return 'Run it again with `--keep all`.';
  if (Math.min(passing.length, failing.length) < 3) return 'More runs would help: `--repeat 10`.';
  return "Add `capture: video` to a step and look at the server's log, or try `--hunt`.";
}
