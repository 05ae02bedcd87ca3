// Does the flow notice? Each of its writes gets an error in turn, and never leaves the browser.
import { UserError } from '../../../base/errors.ts';
import { tellsTime } from '../../../engine/effect/likeness.ts';
import { failureOf, type ScenarioRecord } from '../../../engine/evidence/manifest.ts';
import { NEW_SESSIONS, type StepWatcher } from '../../../engine/run/plan.ts';
import { replay, type Runtime } from '../../../engine/run/replay.ts';
import type { Session } from '../../../engine/session/session.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';
import { fixedPathRegex } from '../../../language/element/ranking/volatility.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { fitsExchange } from '../../../language/steps/requests.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { openStep, type Step } from '../../../language/steps/step.ts';
import { carries, contentOf, sentOf } from './calls.ts';
import { cameBetween } from './partings.ts';
import { Stall } from './stall.ts';
import { type Call, shows, type Trace, type Visit } from './trace.ts';

const TEXTS_TRIED = 3;
const LONGEST_TEXT = 80;

export interface Write {
  call: Call;
  visit: Visit;
  /** Of its step, among the scenario's own. */
  position: number;
  /** How many were sent to its endpoint before it. */
  earlier: number;
}

export interface Refusal {
  write: Write;
  outcome: 'noticed' | 'unnoticed' | 'not tried';
  /** Where the replay failed. */
  failedAt?: number;
  /** Placed after the step, it held in a plain replay and failed under the error. */
  check?: Step;
}

/** One for each endpoint of each step. Those of a sign-in, a setup and a cleanup are not the flow's. */
export function writesIn({ calls, visits }: Trace, { steps }: ScenarioRecord): Write[] {
  return calls.flatMap((call, at): Write[] => {
    const visit = visits.find(({ key }) => key === call.step);
    const step = steps.findLast(
      (one) => one.phase !== 'interrupt' && one.started_at * 1000 <= (visit?.inputAt ?? 0),
    );
    const position = step?.phase === 'steps' ? step.position : undefined;
    if (!call.isOrdered || call.outcome !== 'answered' || !visit || position === undefined)
      return [];
    const kin = calls.slice(0, at).filter((one) => one.isWrite && one.endpoint === call.endpoint);
    // Some apps follow a write with another, which only leads to the next page.
    const isRedirect =
      call.exchange.responseHeaders.location !== undefined &&
      calls.slice(0, at).some((one) => one.isOrdered && one.step === call.step);
    return isRedirect || kin.at(-1)?.step === call.step
      ? []
      : [{ call, visit, position, earlier: kin.length }];
  });
}

/**
 * Runs `after` once each of those steps has ended. With a `refused` step it then ends the replay, and up to
 * that step it lets each page load: planting an error turns the cache off, which would start races.
 */
function watching(
  after: Map<number, (session: Session) => Promise<void>>,
  refused?: number,
): StepWatcher & { position: number } {
  const catchUp = async (position: number, session: Session): Promise<void> => {
    for (const [own, work] of after) {
      if (own >= position) continue;
      after.delete(own);
      await work(session);
      if (refused !== undefined) throw new UserError('The rest of the flow is not needed.');
    }
  };
  return {
    position: -1,
    onAimed: () => Promise.resolve(false),
    async beforeStep(position, step, session) {
      await catchUp(position, session);
      if (position <= (refused ?? -1) && !openStep(step).definition.isCheck)
        await session.awaitQuiet('draw');
      this.position = position;
    },
    afterSteps: (session) => catchUp(Infinity, session),
  };
}

export class RefusedWrites {
  readonly #scenario: Scenario;
  readonly #runtime: Runtime;
  readonly #plain: Trace;

  constructor(scenario: Scenario, runtime: Runtime, plain: Trace) {
    [this.#scenario, this.#runtime, this.#plain] = [scenario, runtime, plain];
  }

  /**
   * `shaky` has the lines at which the flow has failed with no refusal, so a failure there tells nothing.
   * With `timed`, the plain replay, one that stalls lets the next start.
   */
  async tryAll(
    writes: Write[],
    shaky: Set<number>,
    timed: ScenarioRecord | undefined,
    onStart: (at: number) => void,
  ): Promise<Refusal[]> {
    const tries: { write: Write; stall?: Stall; ending: Promise<Refusal> }[] = [];
    try {
      for (const [at, write] of writes.entries()) {
        onStart(at);
        // An app that stirs once will do so each time.
        const isCalm = !tries.some(({ stall }) => stall?.hasStirred);
        const stall = timed && isCalm && at < writes.length - 1 ? new Stall(timed) : undefined;
        const ending = this.#tryOne(write, shaky, stall).finally(() => stall?.end());
        tries.push({ write, stall, ending });
        await Promise.race([ending, stall?.begun ?? ending]);
      }
    } finally {
      await Promise.allSettled(tries.map(({ ending }) => ending));
    }
    const refusals = [];
    for (const { write, stall, ending } of tries)
      refusals.push(await (stall?.hasStirred ? this.#tryOne(write, shaky) : ending));
    return refusals.some(({ outcome }) => outcome === 'noticed') ? this.#doubt(refusals) : refusals;
  }

  /** A replay that fails leaves its data behind, which may be all that failed the next. */
  async #doubt(refusals: Refusal[]): Promise<Refusal[]> {
    const record = await replay(this.#scenario, this.#runtime);
    const line = record.ok ? 0 : failureOf(record).line;
    return refusals.map((one) => (one.failedAt === line ? { ...one, outcome: 'not tried' } : one));
  }

  async #tryOne(write: Write, shaky: Set<number>, stall?: Stall): Promise<Refusal> {
    const { record, wasRefused } = await this.#replayRefusing(write, { stall });
    const failedAt = record.ok ? undefined : failureOf(record).line;
    if (!wasRefused || shaky.has(failedAt ?? 0)) return { write, outcome: 'not tried', failedAt };
    return { write, outcome: record.ok ? 'unnoticed' : 'noticed', failedAt };
  }

  /** One plain replay tries the candidates of all the writes, and then one for each has its error. */
  async findChecks(unnoticed: Refusal[]): Promise<void> {
    const { signal } = this.#runtime;
    const holding = new Map<Refusal, Step[]>();
    const tryAll = (refusals: Refusal[]) => async (session: Session) => {
      for (const refusal of refusals) {
        const held = [];
        for (const step of this.#candidates(refusal.write))
          if ((await session.execute(step, { signal })).reason === null) held.push(step);
        holding.set(refusal, held);
      }
    };
    const groups = Map.groupBy(unnoticed, ({ write }) => write.position);
    const after = new Map(groups.entries().map(([position, all]) => [position, tryAll(all)]));
    const { ok } = await replay(this.#scenario, this.#runtime, { watcher: watching(after) });

    for (const [refusal, held] of ok ? holding : []) {
      if (held.length === 0) continue;
      let failing: Step | undefined;
      const then = async (session: Session): Promise<void> => {
        // An app may show the result at once, and take it back when the error comes.
        const early: Step[] = [];
        for (const step of held)
          if (step.assert?.[0] && (await session.holds(step.assert[0], signal))) early.push(step);
        const left = held.filter((step) => !early.includes(step));
        // After one that came late, the other texts would be looked for too late to tell.
        for (const step of left.filter((one, at) => at === 0 || !one.assert))
          if (!failing && (await session.execute(step, { signal })).reason !== null) failing = step;
      };
      const { wasRefused } = await this.#replayRefusing(refusal.write, { then });
      if (wasRefused) refusal.check = failing;
    }
  }

  async #replayRefusing(
    { call, earlier, position }: Write,
    { then, stall }: { then?: (session: Session) => Promise<void>; stall?: Stall },
  ): Promise<{ record: ScenarioRecord; wasRefused: boolean }> {
    const watcher = watching(new Map(then ? [[position, then]] : []), position);
    const source = this.#runtime.sessions ?? NEW_SESSIONS;
    let count = 0;
    let first: { position: number; content: string } | undefined;
    const record = await replay(this.#scenario, this.#runtime, {
      watcher: {
        afterSteps: (session) => watcher.afterSteps(session),
        onAimed(aim) {
          stall?.refuseGoingOn();
          return watcher.onAimed(aim);
        },
        async beforeStep(own, step, session) {
          stall?.beforeStep(own, session, () => first !== undefined);
          await watcher.beforeStep(own, step, session);
        },
      },
      sessions: {
        release: (session) => source.release(session),
        async acquire(options) {
          // Each entry of `targets` has a session, and their writes are counted together.
          if (!options.party) count = 0;
          const session: Session = await source.acquire({
            ...options,
            refuses(request) {
              if (stall?.stirs()) return true;
              if (request.method !== call.exchange.method) return false;
              const sent = sentOf(request, [...session.vars.values()]);
              if (!sent.isWrite || sent.endpoint !== call.endpoint) return false;
              if (count++ < earlier || watcher.position < 0) return false;
              first ??= { position: watcher.position, content: contentOf(sent) };
              // The app's own second try gets the same answer.
              const isRetry = first.content === contentOf(sent) && sent.fields.length > 0;
              return first.position === watcher.position || isRetry;
            },
          });
          session.listen(({ type }) => type === 'socketText' && stall?.stirs());
          return session;
        },
      },
    });
    return { record, wasRefused: first !== undefined };
  }

  /** What a person would look for comes first. The answer itself is the last resort. */
  #candidates({ call, visit }: Write): Step[] {
    const { visits, calls, end, masker } = this.#plain;
    const next = calls.find(
      ({ isOrdered, at, step }) => isOrdered && at > call.at && step !== call.step,
    );
    const scenes = [...visits.slice(visits.indexOf(visit) + 1).map(({ scene }) => scene), end];
    const after = scenes.find(
      (one) => one && one.at > call.endedAt && one.at < (next?.at ?? Infinity),
    );
    const before = visits.slice(0, visits.indexOf(visit) + 1).findLast(({ scene }) => scene)?.scene;
    const came = before && after ? cameBetween(before, after) : [];
    // The page may read the record back only after the next step has begun.
    const later = scenes.filter((one) => one && one.at > call.at);
    const echoes = visits.flatMap(({ typed }) =>
      typed && carries(call, typed) && later.some((one) => shows(one, typed, 'text')) ? typed : [],
    );
    const words = came
      .toSorted(
        (a, b) => Number(after?.facts.get(b)?.isNotice) - Number(after?.facts.get(a)?.isNotice),
      )
      .flatMap((says) => /^"(\D*\p{L}{3}\D*)"$/u.exec(says)?.[1] ?? [])
      .filter((text) => !tellsTime(text));
    const texts = [...new Set([...echoes.toReversed(), ...words])]
      .filter((text) => text.length <= LONGEST_TEXT && !shows(before, text, 'text'))
      .slice(0, TEXTS_TRIED)
      .map((text): Step => ({ assert: [{ exists: { text } }] }));
    return [...texts, answerOf(call, calls)]
      .map(asLiteral)
      .filter((step) => JSON.stringify(step) === JSON.stringify(masker.data(step)));
  }
}

/** Earlier writes may fit as well, so it counts them. */
function answerOf(call: Call, calls: Call[]): Step {
  const { method, path, status } = call.exchange;
  const pattern = fixedPathRegex(path);
  const isFixed = pattern === path.split('/').map(escapeRegex).join('/');
  const request = {
    method,
    ...(isFixed ? { path } : { pathMatches: `^${pattern}$` }),
    status: status ?? undefined,
  };
  const count = calls.filter(
    (one) => one.at <= call.at && fitsExchange(request, one.exchange),
  ).length;
  return { wait: { until: { request: count > 1 ? { ...request, count } : request } } };
}
