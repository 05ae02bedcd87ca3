// Why a replay failed, or did something else. A selector is blamed only when nothing else explains it.
import { duration } from '../../../base/wording.ts';
import { quote } from '../../../language/element/describe.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { selectorParts } from '../../../language/element/selector.ts';
import { gist } from '../../../results/reports/text.ts';
import {
  type Case,
  errorText,
  failedCode,
  failedPage,
  failedReads,
  failedWrite,
  faultAround,
  loadedAt,
  newErrors,
  openAt,
  type Sign,
  signedOut,
  slowRequest,
} from './app-signs.ts';
import { carries, told } from './calls.ts';
import type { Variation } from './conditions.ts';
import {
  brief,
  differences,
  firstParting,
  isUnchanged,
  notShown,
  otherAddress,
  unsavedAtEnd,
} from './partings.ts';
import { actionBefore, addressIn, shows, type Stumble, type Visit } from './trace.ts';

const NOTICES_SHOWN = 2;
/** A page with no more texts than this is quoted whole. */
const BARE_PAGE = 3;

export interface Diagnosis {
  signs: (Sign & { isAdvice?: boolean })[];
  /** Of each failure that is no consequence of an earlier one. */
  causes: Map<Stumble, Sign['cause']>;
  /** The replay did not do the flow's work, even with help. */
  hasFailed: boolean;
}

export function diagnose(seen: Case, variation: Variation): Diagnosis {
  const { trace } = seen;
  const diagnosis: Diagnosis = { signs: [], causes: new Map(), hasFailed: false };
  const stumbles = trace.visits.flatMap((visit) =>
    visit.stumbles.map((one) => [visit, one] as const),
  );
  const atEnd =
    (seen.reference && signedOut(seen, undefined, { at: trace.end?.at ?? 0, scene: trace.end })) ??
    failedWrite(seen, Infinity) ??
    firstParting(seen, { until: Infinity, scene: undefined }) ??
    unsavedAtEnd(seen);
  const endsWell = !atEnd && stumbles.every(([, { cure }]) => cure);

  for (const [visit, stumble] of stumbles) {
    // A substitute after which the step did something else was not the element.
    const isTrusted = atEnd?.visit !== visit || atEnd.cause === 'request';
    const sign = explain(seen, visit, stumble, { endsWell, isTrusted });
    diagnosis.signs.push(withConsequence(seen, sign, visit, stumble));
    diagnosis.causes.set(stumble, sign.cause);
    const isMended = stumble.cure && ['selector', 'late', 'layout'].includes(sign.cause);
    if (isMended || (variation === 'locale' && !visit.isAction && sign.visit === visit)) continue;
    return { ...diagnosis, hasFailed: true };
  }

  const unnoticed = 'No step noticed, and the flow passed.';
  const [error] = seen.reference ? newErrors(seen, 0, Infinity) : [];
  if (atEnd) diagnosis.signs.push({ ...atEnd, evidence: [...(atEnd.evidence ?? []), unnoticed] });
  else if (error)
    diagnosis.signs.push({
      cause: 'app-error',
      visit: actionBefore(trace, error.at),
      text: `The page threw: ${errorText(trace, error)}`,
      evidence: [
        ...failedReads(seen, error.at)
          .slice(-1)
          .map((one) => `Before that, ${told(one, trace)}.`),
        `There was no such error in ${seen.reference?.name}. The flow went on.`,
      ],
      isAdvice: true,
    });
  const isExpected = variation === 'slow' || diagnosis.signs.some(({ cause }) => cause === 'late');
  const slow = isExpected ? undefined : slowRequest(seen);
  if (slow) diagnosis.signs.push({ ...slow, isAdvice: true });
  return diagnosis;
}

function explain(
  seen: Case,
  visit: Visit,
  stumble: Stumble,
  { endsWell, isTrusted }: { endsWell: boolean; isTrusted: boolean },
): Sign {
  const { at: until, cure, scene, match, isCovered } = stumble;
  const own = (cause: Sign['cause'], text: string, advice?: string): Sign => ({
    cause,
    visit,
    at: stumble.uses[0]?.at,
    text,
    advice,
  });
  const reason = gist(stumble.reason);
  const refused = failedWrite(seen, until);
  if (cure === 'waiting') return refused ?? late(seen, visit, stumble);
  if (cure === 'resizing')
    return own(
      'layout',
      `${subjectOf(stumble)} is ${match ? 'not shown' : 'out of reach'} in this layout. The step passed at the flow's own screen size, and the replay went on.`,
    );
  const earlier = signedOut(seen, visit, stumble) ?? refused ?? failedPage(seen, until);
  if (earlier) return earlier;
  const [parting, open] = [
    firstParting(seen, { visit, until, scene }),
    unanswered(seen, visit, stumble),
  ];
  // A step whose request is still open has not had its effect yet.
  if (parting)
    return open && parting.cause === 'effect' && open.visit === parting.visit ? open : parting;
  const code = failedCode(seen, until);
  if (code) return code;
  if (isCovered) return own('covered', reason);

  const isBroken = match === 'ambiguous' || match === 'another element' || (cure && isTrusted);
  const selector = isBroken
    ? (leftovers(seen, visit, stumble) ?? broken(visit, stumble))
    : undefined;
  if (selector && endsWell) return selector;
  const fault =
    (open && !cure ? open : undefined) ??
    otherAddress(seen, visit, stumble) ??
    (match === 'ambiguous'
      ? undefined
      : faultAround(seen, actionBefore(seen.trace, until), until, {
          wanted: wordsWanted(stumble),
        }));
  if (fault ?? selector) return (fault ?? selector) as Sign;

  if (stumble.isDisabled) return own('disabled', reason);
  const sign =
    unsaved(seen, stumble) ??
    (stumble.objection === undefined
      ? undefined
      : own('value', `A value differs. ${stumble.objection}`)) ??
    deadPress(seen, stumble);
  if (sign) return sign;
  if (match && stumble.meant && !visit.isAction)
    return own('value', `A value differs. ${subjectOf(stumble)} does not fit ${stumble.meant}.`);
  if (match) {
    const address = addressIn(scene);
    return {
      ...own('missing', `Nothing matches ${subjectOf(stumble)}${address ? ` at ${address}` : ''}.`),
      evidence: stumble.similar ? [`One with a similar name is there: ${stumble.similar}.`] : [],
    };
  }
  const isValue = !visit.isAction && /^\s*Expected /m.test(stumble.reason);
  return isValue ? own('value', `A value differs. ${reason}`) : own('unknown', reason);
}

function wordsWanted({ uses, reason }: Stumble): string[] {
  const named = uses
    .flatMap(({ selector }) => selectorParts(selector))
    .flatMap(({ id, name, label, labelMatches, text, css }) =>
      [id, name, label, labelMatches, text, css].flat(),
    );
  const expected = /Expected .*/.exec(reason)?.[0].match(/"[^"]*"/g) ?? [];
  return (
    [...named, ...expected]
      .join(' ')
      .toLowerCase()
      .match(/\p{L}{4,}|\d{2,}/gu) ?? []
  );
}

function subjectOf({ uses: [use] }: Stumble): string {
  return use?.text ?? 'What the step waits for';
}

function late(seen: Case, visit: Visit, stumble: Stumble): Sign {
  const { lateSeconds = 0, isCovered, reason, uses } = stumble;
  const call = openAt(seen, visit, stumble);
  const isAwaited = call && call.endedAt <= stumble.at + lateSeconds * 1000 + 100;
  const subject =
    uses.length === 1 && visit.isAction ? subjectOf(stumble) : 'What the step waits for';
  return {
    cause: 'late',
    visit,
    text: `${subject} was ${lateSeconds} s late, after a timeout of ${visit.timeoutSeconds} s.`,
    evidence: [
      ...(isAwaited
        ? [`${call.name} took ${((call.endedAt - call.at) / 1000).toFixed(1)} s.`]
        : []),
      ...(isCovered ? [gist(reason)] : []),
    ],
    advice: `If the app may be so slow, give the step \`timeout: ${Math.ceil((visit.timeoutSeconds + lateSeconds) * 1.5)}\`.`,
  };
}

function unanswered(seen: Case, visit: Visit, stumble: Stumble): Sign | undefined {
  const call = openAt(seen, visit, stumble);
  const { at, lookedUntil = at } = stumble;
  if (!call) return undefined;
  const step = actionBefore(seen.trace, call.at);
  if (call.outcome === 'failed')
    return {
      cause: 'request',
      visit: step,
      text: `A request failed, after the timeout: ${told(call, seen.trace)}.`,
    };
  // An answer that came while the step was given more time was not all that it lacked.
  if (call.endedAt < lookedUntil) return undefined;
  const text = `${call.name} had no answer after ${duration((lookedUntil - call.at) / 1000)}.`;
  return { cause: 'no-answer', visit: step, text };
}

function broken(visit: Visit, stumble: Stumble): Sign {
  const { match, meant } = stumble;
  const fault =
    match === 'ambiguous'
      ? 'matches several elements'
      : match === 'missing'
        ? 'matches nothing'
        : 'finds another element';
  const now = meant && match === 'missing' ? `, though the element is there, as ${meant}` : '';
  return { cause: 'selector', visit, text: `${subjectOf(stumble)} ${fault}${now}.` };
}

/** The text that the flow typed, and that this selector goes by. */
function typedIn({ trace }: Case, { uses: [use] }: Stumble): string | undefined {
  return trace.visits.find(({ typed }) => typed && use && inlineYaml(use.selector).includes(typed))
    ?.typed;
}

function leftovers(seen: Case, visit: Visit, stumble: Stumble): Sign | undefined {
  const typed = stumble.match === 'ambiguous' ? typedIn(seen, stumble) : undefined;
  // Where the plain replay had one such element, and it ran first, the others are records.
  if (
    !typed ||
    !seen.looksAlike ||
    !seen.reference?.calls.some((one) => one.isOrdered && carries(one, typed))
  )
    return undefined;
  const write = seen.trace.calls.findLast((one) => one.isOrdered && carries(one, typed));
  if (stumble.uses[0]?.text.includes('${vars.'))
    return {
      cause: 'effect',
      visit: write ? actionBefore(seen.trace, write.at) : visit,
      text: `What this step saved is there more than once: ${subjectOf(stumble)} matches several elements, though its text is this replay's own.`,
    };
  return {
    cause: 'leftovers',
    visit,
    text: `${subjectOf(stumble)} matches several elements, as each replay saves another ${quote(typed, seen.trace.masker.text)}.`,
    advice: 'Make the text unique with `generate`, or remove the record in `cleanup`.',
  };
}

function unsaved(seen: Case, stumble: Stumble): Sign | undefined {
  const typed = stumble.match === 'missing' ? typedIn(seen, stumble) : undefined;
  const sign = typed && !shows(stumble.scene, typed, 'text') && notShown(seen, typed, stumble.at);
  return sign ? { ...sign, evidence: stumble.objection ? [stumble.objection] : [] } : undefined;
}

/** With no screens to compare with, only a press that changed nothing at all tells. */
function deadPress({ trace, reference }: Case, { at, scene }: Stumble): Sign | undefined {
  const last = actionBefore(trace, at);
  const isPress = last?.action === 'tap' && ['button', 'link'].includes(last.role ?? '');
  if (reference?.plain || !isPress || !last.scene || !scene) return undefined;
  if (!isUnchanged(last.scene, scene)) return undefined;
  const writes = trace.calls.filter(({ step, isOrdered }) => step === last.key && isOrdered);
  return {
    cause: 'effect',
    visit: last,
    text: `This step changed no text on the screen${writes.length > 0 ? '' : ', and sent no write'}.`,
    evidence: writes.map((one) => `${told(one, trace)}.`),
  };
}

/** Adds what the screen said, and how the step failed. */
function withConsequence(seen: Case, sign: Sign, visit: Visit, stumble: Stumble): Sign {
  if (['selector', 'late', 'layout', 'leftovers'].includes(sign.cause)) return sign;
  const { trace } = seen;
  const { scene, at, reason } = stumble;
  const before = actionBefore(trace, at)?.scene;
  const notices = [...(scene?.facts.values() ?? [])]
    .filter(({ isNotice, kind, says }) => isNotice && kind === 'text' && !before?.facts.has(says))
    .filter(({ says }) => says.startsWith('"'))
    .slice(0, NOTICES_SHOWN)
    .map(({ says }) => `The page says ${brief(trace, says)}.`);
  const texts = scene?.facts
    .values()
    .filter(({ kind }) => kind === 'text')
    .take(BARE_PAGE + 1)
    .map(({ says }) => brief(trace, says))
    .toArray();
  const isOpen = ['missing', 'value', 'effect', 'unknown'].includes(sign.cause);
  const [error] = isOpen ? newErrors(seen, loadedAt(trace, at), at) : [];
  const isOwn = sign.visit === visit && !['request', 'app-error'].includes(sign.cause);
  return {
    ...sign,
    evidence: [
      ...(sign.evidence ?? []),
      ...notices,
      ...(isOpen && texts && texts.length <= BARE_PAGE
        ? [`The page shows ${texts.length > 0 ? `only ${texts.join(', ')}` : 'nothing'}.`]
        : []),
      ...(['missing', 'unknown'].includes(sign.cause) ? differences(seen, visit, stumble) : []),
      ...(isOpen ? failedReads(seen, at).slice(-1) : []).map(
        (one) => `Also, which may be unrelated: ${told(one, trace)}.`,
      ),
      ...(error ? [`The page also threw, which may be unrelated: ${errorText(trace, error)}`] : []),
      ...(isOwn ? [] : [`Line ${visit.at.line} then failed: ${gist(reason, 160)}`]),
    ],
  };
}
