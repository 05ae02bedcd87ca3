// The first step whose effect differs from the reference's.
import { Comparison } from '../../../engine/effect/comparison.ts';
import { effectOf } from '../../../engine/effect/effect.ts';
import { skeletonOf } from '../../../engine/effect/likeness.ts';
import type { Scene } from '../../../engine/effect/scene.ts';
import { quote } from '../../../language/element/describe.ts';
import { cut } from '../../../results/reports/text.ts';
import { type Case, faultAround, type Sign } from './app-signs.ts';
import { carries, contentOf, isCode, told } from './calls.ts';
import {
  actionBefore,
  addressIn,
  shows,
  type Stumble,
  type Call,
  type Trace,
  type Visit,
} from './trace.ts';

const LINES_SHOWN = 3;
const LONGEST_LINE = 100;

/** Up to a failed step, or else to the end of the replay. */
export interface Span {
  visit?: Visit;
  until: number;
  scene: Scene | undefined;
}

export const brief = ({ masker }: Trace, says: string): string =>
  cut(masker.text(says), LONGEST_LINE);

function twinOf({ reference }: Case, visit: Visit | undefined): Visit | undefined {
  return reference?.plain?.visits.find(({ key }) => key === visit?.key);
}

function sceneAfter({ visits, end }: Trace, visit: Visit): Scene | undefined {
  const next = visits.slice(visits.indexOf(visit) + 1).find((one) => one.scene ?? one.stumbles[0]);
  return next ? (next.stumbles[0]?.scene ?? next.scene) : end;
}

/** In order. A failed read or an error at that step is named in its place. */
export function firstParting(seen: Case, span: Span): Sign | undefined {
  const { trace } = seen;
  const acted = trace.visits.filter(({ inputAt }) => inputAt && inputAt <= span.until);
  for (const [at, visit] of acted.entries()) {
    const sign =
      writeApart(seen, visit, span) ?? typingLost(seen, visit, span) ?? noEffect(seen, visit, span);
    if (!sign) continue;
    const fault = faultAround(seen, visit, acted[at + 1]?.inputAt ?? span.until, { differs: true });
    return fault ? { ...fault, evidence: [...(fault.evidence ?? []), onLine(sign, visit)] } : sign;
  }
  return undefined;
}

const onLine = ({ text }: Sign, { at }: Visit): string =>
  text.replace(/^This step/, `Line ${at.line}`);

/** A write may be sent a little sooner or later than in the reference, so its step is not exact. */
function writeApart({ trace, reference }: Case, visit: Visit, span: Span): Sign | undefined {
  if (!reference) return undefined;
  const inputAt = visit.inputAt ?? 0;
  const sign = (text: string, evidence?: string[]): Sign => ({
    cause: 'effect',
    visit,
    text,
    evidence,
  });
  const writes = trace.calls.filter(({ isWrite, at }) => isWrite && at <= span.until);
  const own = reference.calls.filter(
    ({ step, isOrdered, outcome }) => step === visit.key && isOrdered && outcome === 'answered',
  );
  for (const wanted of new Map(own.map((one) => [one.endpoint, one])).values()) {
    const isKin = ({ endpoint }: Call): boolean => endpoint === wanted.endpoint;
    const [all, before] = [writes, reference.calls].map((calls) => calls.filter(isKin)) as [
      Call[],
      Call[],
    ];
    // The next step that sends its like has its own.
    const next = before.find(({ at, step }) => at > wanted.at && step !== wanted.step)?.step;
    const nextAt = trace.visits.find(({ key }) => next && key === next)?.inputAt ?? Infinity;
    const kin = all.filter(({ at }) => at < nextAt);
    const sent = kin.filter(({ outcome }) => outcome !== 'cut off');
    const hasAll = sent.length >= before.filter(({ at }) => at <= wanted.at).length;
    const since = sent.filter(({ at }) => at >= inputAt);

    if (since.length === 0 && !hasAll) {
      const dropped = kin.find(({ at }) => at >= inputAt);
      if (dropped)
        return sign(`This step's ${dropped.name} was cut off before it had an answer.`, [
          `Line ${actionBefore(trace, dropped.endedAt)?.at.line} had begun by then.`,
        ]);
      // A redirect that only follows the answer to the step's first write saves nothing.
      if (
        wanted.endpoint !== own[0]?.endpoint &&
        wanted.exchange.responseHeaders.location &&
        writes.some(({ step }) => step === visit.key)
      )
        continue;
      // The app may have moved it since that run.
      if (!reference.plain && writes.some(({ at }) => at >= inputAt)) continue;
      const script = trace.calls.find(
        (one) => isCode(one) && one.at < inputAt && one.endedAt > inputAt,
      );
      return sign(
        `This step did not send ${wanted.name}, as it did in ${reference.name}.`,
        script && [`${script.name} was still loading when the input went in.`],
      );
    }
    const lost = trace.visits.find(
      ({ typed }) => typed && carries(wanted, typed) && !sent.some((one) => carries(one, typed)),
    )?.typed;
    if (lost)
      return sign(
        `This step sent ${sent.at(-1)?.name} without ${quote(lost, trace.masker.text)}, which it held in ${reference.name}.`,
      );
    const [first, again] = since.filter(
      ({ step, outcome }) => step === visit.key && outcome === 'answered',
    );
    const isOnce = own.filter(isKin).length === 1;
    if (first && again && isOnce && contentOf(first) === contentOf(again))
      return sign(`This step sent ${first.name} twice, and once in ${reference.name}.`);
  }
  return undefined;
}

function typingLost(seen: Case, visit: Visit, span: Span): Sign | undefined {
  const { trace, reference } = seen;
  const { typed } = visit;
  // The next actions, up to the first that finds the field empty in the plain replay too.
  for (const later of typed ? trace.visits.slice(trace.visits.indexOf(visit) + 1) : []) {
    const [then, now] = [twinOf(seen, later)?.scene, later.stumbles[0]?.scene ?? later.scene];
    if (!typed || !now || now.at > (span.scene?.at ?? Infinity)) continue;
    if (!shows(then, typed, 'value') || !later.isAction) return undefined;
    const isAway = addressIn(now) !== addressIn(visit.scene);
    // A write that carried it may have emptied the field sooner than in the plain replay.
    const wasSent = trace.calls.some((one) => one.at < now.at && carries(one, typed));
    if (isAway || wasSent) return undefined;
    // Where the field has gone too, it was not the text that was lost.
    const field = then?.facts
      .values()
      .find(({ kind, says }) => kind === 'value' && says.includes(typed))
      ?.says.replace(/ holds [^]*/, '');
    if (!shows(now, typed, 'value') && field && now.facts.has(field))
      return {
        cause: 'effect',
        visit,
        text: `This step typed ${quote(typed, trace.masker.text)}, and by line ${later.at.line} the field no longer held it, as it did in ${reference?.name}.`,
      };
  }
  return undefined;
}

/** Nothing came, where the plain replay got something that lasted until the step that failed. */
function noEffect(seen: Case, visit: Visit, span: Span): Sign | undefined {
  const { trace, reference, looksAlike } = seen;
  const [twin, lasting] = [twinOf(seen, visit), twinOf(seen, span.visit)?.scene];
  if (!looksAlike || !reference?.plain || !twin?.scene || !lasting || !visit.scene)
    return undefined;
  const [then, now] = [sceneAfter(reference.plain, twin), sceneAfter(trace, visit)];
  if (!then || !now || !span.scene) return undefined;
  const shown = new Set(span.scene.facts.keys().map(skeletonOf));
  const wanted = cameBetween(twin.scene, then).filter((says) => lasting.facts.has(says));
  const hasWritten = trace.calls.some(({ step, isWrite }) => isWrite && step === visit.key);
  const [first] = wanted;
  if (!first || hasWritten || !isUnchanged(visit.scene, now)) return undefined;
  if (wanted.some((says) => shown.has(skeletonOf(says)))) return undefined;
  return {
    cause: 'effect',
    visit,
    text: `This step had no effect. In ${reference.name}, it brought ${brief(trace, first)}.`,
  };
}

export function isUnchanged(before: Scene, after: Scene): boolean {
  return (
    addressIn(before) === addressIn(after) &&
    cameBetween(before, after).length + cameBetween(after, before).length === 0
  );
}

export function cameBetween(before: Scene, after: Scene): string[] {
  const { came } = effectOf(before, before.at, [
    { scene: after, isSettled: true, followsAnswer: false },
  ]);
  return came.filter(({ kind }) => kind === 'text').map(({ says }) => says);
}

/** The step after which the replay was at another address, from then until it failed. */
export function otherAddress(seen: Case, visit: Visit, stumble: Stumble): Sign | undefined {
  const { trace, reference } = seen;
  const apart = (one: Visit, scene: Scene | undefined): [string, string] | undefined => {
    const [then, now] = [reference?.addresses.get(one.key), addressIn(scene)];
    return then && now && skeletonOf(then) !== skeletonOf(now) ? [then, now] : undefined;
  };
  let [pair, moment] = [apart(visit, stumble.scene), stumble.at];
  if (!pair) return undefined;
  for (const earlier of trace.visits.slice(0, trace.visits.indexOf(visit)).toReversed()) {
    if (!earlier.scene) continue;
    const found = apart(earlier, earlier.scene);
    if (!found) break;
    [pair, moment] = [found, earlier.scene.at - 1];
  }
  const [step, [then, now]] = [actionBefore(trace, moment), pair];
  const fault = faultAround(seen, step, moment, { differs: true });
  const text = `${step ? 'After this step the' : 'The'} app was at ${now}, and in ${reference?.name} at ${then}.`;
  if (fault)
    return {
      ...fault,
      evidence: [...(fault.evidence ?? []), text.replace('After this step', 'Then')],
    };
  const answers = trace.calls.filter(
    (one) =>
      step && one.step === step.key && (one.isOrdered || one.exchange.responseHeaders.location),
  );
  // A form that comes back says why.
  const [before, after] = [step?.scene, step && sceneAfter(trace, step)];
  const said =
    before && after && addressIn(before) === addressIn(after) ? cameBetween(before, after) : [];
  const evidence = [
    ...answers.map((one) => `${told(one, trace)}.`),
    ...said
      .filter((says) => /^"\D+"$/.test(says))
      .slice(0, 2)
      .map((says) => `New on that page: ${brief(trace, says)}.`),
  ];
  return { cause: 'effect', visit: step, text, evidence };
}

/** A write was taken, and the screen does not show what it did in the plain replay. */
export function unsavedAtEnd(seen: Case): Sign | undefined {
  const { trace, reference, looksAlike } = seen;
  const [plain, { end }] = [reference?.plain, trace];
  if (!looksAlike || !plain?.end || !end) return undefined;
  const lost = trace.visits.find(
    ({ typed }) => typed && shows(plain.end, typed, 'text') && !shows(end, typed, 'text'),
  )?.typed;
  const echo = lost === undefined ? undefined : notShown(seen, lost, Infinity);
  if (echo) return echo;

  const visit = actionBefore(trace, end.at);
  const write = trace.calls.find(({ isOrdered, step }) => isOrdered && step === visit?.key);
  const before = twinOf(seen, visit)?.scene;
  if (!write || !before) return undefined;
  const shown = new Set(end.facts.keys().map(skeletonOf));
  const wanted = cameBetween(before, plain.end).filter(
    (says) => !plain.end?.facts.get(says)?.isNotice && !/ ×\d+$/.test(says),
  );
  const isWording = (says: string): boolean => /^"\D+"$/.test(says);
  const missing = wanted.filter((says) => !shown.has(skeletonOf(says)));
  const stayed = cameBetween(plain.end, before).filter(
    (says) => isWording(says) && end.facts.has(says) && !end.facts.get(says)?.isNotice,
  );
  // Some words differ by themselves, so either none came, or the old ones are still there.
  const first = missing.length === wanted.length || stayed[0] ? missing.find(isWording) : undefined;
  if (!first) return undefined;
  return {
    cause: 'effect',
    visit,
    text: `${told(write, trace)}, but the page does not show ${brief(trace, first)}, as it did in ${reference?.name}.`,
    evidence: stayed.slice(0, 1).map((says) => `It still shows ${brief(trace, says)}.`),
  };
}

/** For typed text that the screen lacks: the write that took it to the server, if one did. */
export function notShown({ trace }: Case, text: string, until: number): Sign | undefined {
  const write = trace.calls.findLast(
    (one) => one.isOrdered && one.outcome === 'answered' && one.at < until && carries(one, text),
  );
  return (
    write && {
      cause: 'effect',
      visit: actionBefore(trace, write.at),
      text: `This step sent ${quote(text, trace.masker.text)}, and ${told(write, trace)}, but the page does not show that text.`,
    }
  );
}

/** How the screen of a failure differs from the plain replay's, other than by its data. */
export function differences(seen: Case, visit: Visit, { scene, at }: Stumble): string[] {
  const { trace, reference, looksAlike } = seen;
  const last = actionBefore(trace, at);
  const [before, then] = [twinOf(seen, last)?.scene, twinOf(seen, visit)?.scene];
  if (!looksAlike || !reference || !before || !then || !last?.scene || !scene) return [];
  const effect = effectOf(before, before.at, [
    { scene: then, isSettled: true, followsAnswer: false },
  ]);
  const words = new Comparison()
    .mismatches(
      { effect, later: [], log: [], scope: 'facts', typed: [] },
      { before: last.scene, after: scene, requests: [], log: [] },
    )
    // Figures may be the ids of this replay's own records.
    .flatMap(({ fact, then, now }) =>
      fact?.kind === 'text' && !(then && now) && !/\d/.test(fact.says) ? fact.says : [],
    );
  const listed = (where: string, lines: string[]): string[] => {
    const more = lines.length > LINES_SHOWN ? `, and ${lines.length - LINES_SHOWN} more` : '';
    const first = lines.slice(0, LINES_SHOWN).map((says) => brief(trace, says));
    return lines.length > 0 ? [`${where}: ${first.join(', ')}${more}.`] : [];
  };
  return [
    ...listed(
      `Only in ${reference.name}`,
      words.filter((says) => !scene.facts.has(says)),
    ),
    ...listed(
      'Only here',
      words.filter((says) => !then.facts.has(says)),
    ),
  ];
}
