// Compares what steps do in a replay with what they did before.
import { escapeRegex } from '../../language/element/patterns.ts';
import { type Effect, placesIn } from './effect.ts';
import { differingFigures, Likeness, skeletonOf, steady } from './likeness.ts';
import type { Sent } from './requests.ts';
import { type Fact, isRepeat, passagesIn, type Scene } from './scene.ts';
import { areAtRest, missingShapes, type Reshaped } from './shapes.ts';

/** One way in which the runs part. Its sentences say what each showed or sent, if anything. */
export interface Mismatch {
  then?: string;
  now?: string;
  /** What it is about, where that is on the screen. */
  fact?: Fact;
}

export interface Replayed {
  before: Scene;
  after: Scene;
  /** Since the step began. */
  requests: Sent[];
  /** Since the run began. */
  log: Sent[];
}

export interface Recorded {
  effect: Effect;
  /** Of the steps that followed at once, and may hold the rest of this one's effect. */
  later: Effect[];
  /** All the requests of its run. */
  log: Sent[];
  /** `values` is for a step that sets what a gesture set, with none of the gesture's show. */
  scope: 'values' | 'facts' | 'shapes';
  /** What the person typed, up to this step. */
  typed: string[];
}

/** It lasts for one replay, as it learns which new ids stand for which old ones. */
export class Comparison {
  readonly #likeness = new Likeness();
  /** Passages whose words the page picks by itself, such as a tip of the day. */
  readonly #shuffled = new Set<string | undefined>();

  areAlike(then: string, now: string, since: number): boolean {
    return this.#likeness.areAlike(then, now, (Date.now() - since) / 60_000);
  }

  /** With `lateToo`, what may have come by itself is wanted as well. */
  mismatches(recorded: Recorded, replayed: Replayed, lateToo = false): Mismatch[] {
    const { effect, scope } = recorded;
    const { mismatches, answersDiffer } = this.#ofRequests(recorded, replayed);
    const facts = this.#ofFacts(recorded, replayed, lateToo);
    const isAnswer = answersDiffer && mismatches.length === 0;
    this.#learnShuffled(recorded, replayed);
    const own = facts.filter(({ fact }) => !this.#shuffled.has(fact?.passage));
    const unexplained = this.#withoutData(own, recorded, replayed, isAnswer, lateToo);
    if (scope === 'values')
      return [...mismatches, ...unexplained.filter(({ fact }) => fact?.kind === 'value')];

    // Other data lays the screen out otherwise.
    const hasOtherData = isAnswer || unexplained.length < facts.length;
    const places = placesIn(replayed.after);
    const order = effect.order
      .filter(([first, second]) => (places.get(first) ?? -1) > (places.get(second) ?? Infinity))
      .map(([first, second]) => ({
        then: `${first} before ${second}`,
        now: `${second} before ${first}`,
      }));
    const [missing = []] = (hasOtherData ? [] : shapesThatTell(recorded))
      .map((shapes) => missingShapes(shapes, replayed.after.shapes))
      .sort((a, b) => a.length - b.length);
    // Where look-alikes swap places, only the place that is left empty tells.
    const vacated = scope === 'shapes' && !hasOtherData ? effect.vacated : [];
    const empty = new Set(missingShapes(vacated, replayed.after.shapes));
    const shapes = [...missing, ...vacated.filter((one) => !empty.has(one))]
      .slice(0, 1)
      .map(({ name, ink }) => {
        const part = name.replace(/.* > /, '');
        return ink
          ? { then: `a drawing on ${part}`, now: 'another drawing' }
          : { then: `${part} moved or changed its size`, now: 'it has another place or size' };
      });
    return [...mismatches, ...unexplained, ...(isAnswer ? [] : order), ...shapes];
  }

  /** Such a passage had other words already before the step, and no other data is the reason. */
  #learnShuffled({ effect, log }: Recorded, replayed: Replayed): void {
    const [before, after] = [replayed.before, replayed.after].map(passagesIn);
    for (const [passage, then] of effect.passages) {
      const isUntouched = then.every(({ says }) => effect.kept.has(says));
      const now = before?.get(passage) ?? (isUntouched ? after?.get(passage) : undefined);
      const [first, other] = [then[0], now?.[0]];
      if (!first || !other || first.isNotice || this.#shuffled.has(passage)) continue;
      const isOther = !replayed.before.facts.has(first.says) && !effect.before.has(other.says);
      if (
        isOther &&
        skeletonOf(first.says) !== skeletonOf(other.says) &&
        !isData(first, log, replayed.log) &&
        !isData(other, replayed.log, log)
      )
        this.#shuffled.add(passage);
    }
  }

  #ofRequests(
    { effect, log }: Recorded,
    replayed: Replayed,
  ): { mismatches: Mismatch[]; answersDiffer: boolean } {
    const mismatches: Mismatch[] = [];
    let [answersDiffer, hasWritten] = [false, false];
    // Typing sends one for each key, where `fill` sends only the last.
    for (const sent of new Map(effect.requests.map((one) => [one.endpoint, one])).values()) {
      const kin = replayed.requests.filter(({ endpoint }) => endpoint === sent.endpoint);
      const apart = (other: Sent): Mismatch | undefined => {
        // Its own answer may only echo a wrong value.
        const [recording, replay] = [upTo(sent, log), upTo(other, replayed.log)];
        const isSame = (then: string, now: string): boolean =>
          this.areAlike(then, now, effect.from) ||
          (skeletonOf(then) === skeletonOf(now) && hasWritten) ||
          isGiven(then, now, recording, replay);
        const [a, b] = [sent, other].map(({ name, fields }) => [name, ...fields]) as [
          string[],
          string[],
        ];
        const then = a.find((line) => !b.includes(line) && !b.some((one) => isSame(line, one)));
        const now = b.find((line) => !a.includes(line) && !a.some((one) => isSame(one, line)));
        const tell = ({ name }: Sent, line = name): string =>
          line === name ? name : `${name} with ${line}`;
        if (then ?? now) return { then: tell(sent, then), now: tell(other, now) };
        if (sent.status === other.status || sent.status === null || sent.status === 304)
          return undefined;
        return {
          then: `${sent.name} gave ${sent.status}`,
          now: other.status ? `it gave ${other.status}` : 'no answer',
        };
      };
      const twin = kin.findLast((other) => !apart(other));
      const last = kin.at(-1);
      if (twin) {
        const [then, now] = [sent, twin].map(({ answer }) => steady(answer)) as [string, string];
        answersDiffer ||= then !== now;
        hasWritten ||= sent.isWrite;
        if (hasWritten) this.#likeness.learn(sent.name, twin.name);
        if (sent.isWrite) this.#likeness.learn(then, now);
      } else if (last) mismatches.push(apart(last) ?? {});
      else if (sent.isWrite) mismatches.push({ then: sent.name });
    }
    const known = new Set(log.map(({ endpoint }) => endpoint));
    for (const { isWrite, endpoint, name } of replayed.requests)
      if (isWrite && !known.has(endpoint)) mismatches.push({ now: name });
    return { mismatches, answersDiffer: answersDiffer || hasWritten };
  }

  #ofFacts({ effect, later }: Recorded, { before, after }: Replayed, lateToo: boolean): Mismatch[] {
    const seen = [effect, ...later].reduce((all, one) => all.union(one.seen), new Set<string>());
    const [shown, known] = [after.facts.keys(), seen].map((all) => Map.groupBy(all, skeletonOf));
    const isShown = (says: string): boolean =>
      after.facts.has(says) ||
      (shown?.get(skeletonOf(says)) ?? []).some(
        (now) => !seen.has(now) && this.areAlike(says, now, effect.from),
      );
    const wasSeen = (says: string): boolean =>
      seen.has(says) ||
      effect.restless.has(skeletonOf(says)) ||
      (known?.get(skeletonOf(says)) ?? []).some((then) => this.areAlike(then, says, effect.from));
    const counts = ({ isSure }: { isSure: boolean }): boolean => isSure || lateToo;

    const extra = [...after.facts.values()].filter(
      ({ says }) => !before.facts.has(says) && !wasSeen(says),
    );
    const unpaired = new Set(extra);
    const missing = effect.came
      .filter((change) => counts(change) && !isShown(change.says))
      .map((fact): Mismatch => {
        const other = unpaired
          .values()
          .find(({ says }) => skeletonOf(says) === skeletonOf(fact.says));
        if (other) unpaired.delete(other);
        return { fact, then: fact.says, now: other?.says };
      });
    const stayed = effect.went.filter(
      (change) => counts(change) && before.facts.has(change.says) && after.facts.has(change.says),
    );
    const lost = [...before.facts.values()].filter(
      ({ says, isNotice, kind }) =>
        !isNotice &&
        kind !== 'state' &&
        [effect, ...later].every(({ kept }) => kept.has(says)) &&
        !isShown(says),
    );
    return [
      ...missing,
      ...[...unpaired].map((fact) => ({ fact, now: fact.says })),
      ...stayed.map((fact) => ({ fact, then: `${fact.says} went`, now: 'it is still there' })),
      ...lost.map((fact) => ({ fact, then: `${fact.says} stayed`, now: 'it went' })),
    ];
  }

  /** The recording's own writes have changed the app's data, and others may have too. */
  #withoutData(
    mismatches: Mismatch[],
    { effect, log, typed }: Recorded,
    replayed: Replayed,
    isAnswer: boolean,
    lateToo: boolean,
  ): Mismatch[] {
    const wanted = effect.came.filter(({ kind, isSure }) => kind === 'text' && isSure);
    const missing = mismatches.filter(
      ({ fact, now }) => !now && wanted.some((one) => one === fact),
    );
    const isAnotherScreen = wanted.length > 0 && missing.length === wanted.length;
    const hasWrites = log.some(({ isWrite }) => isWrite);
    const differedBefore = new Set(
      replayed.before.facts
        .keys()
        .filter((says) => !effect.before.has(says))
        .map(skeletonOf),
    );
    return mismatches.filter(({ fact, then, now }) => {
      if (!fact) return true;
      const { says, kind, isNotice } = fact;
      const isFigure = then === says && now !== undefined;
      const isTyped = typed.some((text) => says.includes(text) && !now?.includes(text));
      if (isFigure && !isTyped && kind !== 'value') {
        if (isAnswer) this.#likeness.learn(says, now);
        if (isAnswer || (hasWrites && differedBefore.has(skeletonOf(says)))) return false;
      }
      if (isFigure && isGiven(says, now, log, replayed.log)) return false;
      if (kind === 'address' || isNotice || isAnotherScreen) return true;
      if (hasWrites && isRepeat(says) && kind !== 'value') return false;
      // A server may mention it in one more place, such as a log that it writes later.
      const isMention = typed.every(
        (text) => !says.includes(text) || (says !== `"${text}"` && showsText(replayed.after, text)),
      );
      if (isTyped && then === says && !isMention) return true;
      // What the person saw come after the answer is still worth waiting for.
      if (isAnswer && !(lateToo && then === says && kind === 'text')) return false;
      return then ? !isData(fact, log, replayed.log) : !isData(fact, replayed.log, log);
    });
  }
}

function showsText({ facts }: Scene, text: string): boolean {
  return facts.values().some(({ kind, says }) => kind === 'text' && says.includes(text));
}

function isData({ says }: Fact, own: Sent[], other: Sent[]): boolean {
  const text = /"(.+)"/.exec(says)?.[1];
  return text !== undefined && isOnlyIn(text, own, other);
}

/** All that moved, where the place of the input mattered or nothing else came of it. Otherwise only what was drawn. */
function shapesThatTell({ effect, scope }: Recorded): Reshaped[][] {
  const { shapes, came, went, requests } = effect;
  if (scope === 'shapes') return shapes;
  const isAllThereIs = requests.length === 0 && ![...came, ...went].some(({ isSure }) => isSure);
  const telling = shapes.map((all) => all.filter(({ ink }) => isAllThereIs || ink));
  const [earlier, last] = telling.slice(-2);
  return !last || (earlier && areAtRest(earlier, last)) ? telling : [];
}

function isOnlyIn(text: string, own: Sent[], other: Sent[]): boolean {
  const [hasOwn, hasOther] = [own, other].map((log) =>
    log.some(({ answer }) => answer.includes(text)),
  );
  return hasOwn === true && hasOther === false;
}

/** Whether the two differ in what the server gave only to the replay, such as a new record's address. */
function isGiven(then: string, now: string, recording: Sent[], replay: Sent[]): boolean {
  const [, key, value = ''] = /^(\w+ (?:address )?|[^=]*=)(.*)/s.exec(now) ?? [];
  if (key && then.startsWith(key) && value.length > 2 && isOnlyIn(value, replay, recording))
    return true;
  return (
    skeletonOf(then) === skeletonOf(now) &&
    differingFigures(then, now).every(([old, figure]) => {
      const [had, known] = [keysOf(old, recording), keysOf(figure, recording)];
      return (
        keysOf(figure, replay).intersection(had).difference(known).size > 0 ||
        [`:${figure}`, `"${figure}"`].some((given) => isOnlyIn(given, replay, recording))
      );
    })
  );
}

/** The names under which the answers give a figure, as in `data-id="4"`, `"id":4` or `notes/4`. */
function keysOf(figure: string, log: Sent[]): Set<string> {
  const given = new RegExp(
    `${escapeRegex(figure)}(?![\\w.])(?<=([a-z_-]{2,40}"?[=:/] ?"?)${escapeRegex(figure)})`,
    'gi',
  );
  return new Set(
    log.flatMap(({ answer }) => [...answer.matchAll(given)].map(([, key = '']) => key)),
  );
}

function upTo({ at }: Sent, log: Sent[]): Sent[] {
  return log.filter((one) => one.at < at);
}
