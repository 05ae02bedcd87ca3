// What a step did in the run that passed, read from that run's trees and requests.
import type { Snapshot } from '../../../language/element/element.ts';
import { Comparison, type Recorded } from '../../../engine/effect/comparison.ts';
import { effectOf } from '../../../engine/effect/effect.ts';
import { isWrite, sentIn } from '../../../engine/effect/requests.ts';
import { type Scene, sceneOf } from '../../../engine/effect/scene.ts';
import type { Artifact, StepRecord } from '../../../engine/evidence/manifest.ts';
import { readMasked } from '../../../engine/session/capture.ts';
import type { Session } from '../../../engine/session/session.ts';
import { type Attempt, requestName, requestsOf, treeOf } from '../../../results/history/attempt.ts';

const LOOKS_ONLY = ['assert', 'wait', 'sleep'];

type Request = Parameters<typeof requestName>[0];

/** Holds one input of a replay to the effect that it had when it passed. */
export class PassedEffect {
  readonly #recorded: Recorded;
  readonly #known: Set<string>;
  readonly #before: Scene;
  readonly #session: Session;
  readonly #withheld: string[] = [];
  readonly #release = Promise.withResolvers<number>();

  private constructor(recorded: Recorded, log: Request[], before: Scene, session: Session) {
    this.#recorded = recorded;
    this.#known = new Set(log.map(requestName));
    this.#before = before;
    this.#session = session;
  }

  /** Call it before the input. Undefined where that run shows no effect, so any would equal it. */
  static async of(
    passed: Attempt,
    step: StepRecord,
    screen: Snapshot,
    session: Session,
    signal: AbortSignal | undefined,
  ): Promise<PassedEffect | undefined> {
    const { steps, artifacts } = passed.record;
    const sceneIn = async (kept: Artifact[] = []): Promise<Scene | undefined> => {
      const tree = await treeOf(passed, kept);
      return tree && sceneOf(tree, session);
    };
    const at = steps.indexOf(step);
    const next = steps.slice(at + 1).find(({ action }) => !LOOKS_ONLY.includes(action));
    const last = next ? steps[steps.indexOf(next) - 1] : steps.at(-1);
    const before = sceneOf(screen, session);
    // A fingerprint has only a part of the screen, and the tree before it may show it still loading.
    for (const [says, fact] of (await sceneIn(steps[at - 1]?.artifacts))?.facts ?? [])
      before.facts.set(says, fact);
    const [own, following] = [await sceneIn(last?.artifacts), await sceneIn(next?.artifacts)];
    const after = (next ? undefined : await sceneIn(artifacts)) ?? own;
    const [from, to] = [step.started_at * 1000, (next?.started_at ?? Infinity) * 1000];
    const effectUpTo = (scene: Scene | undefined): Recorded['effect'] =>
      effectOf(before, from, scene ? [{ scene, isSettled: true, followsAnswer: false }] : []);

    const exchanges = (await requestsOf(passed)) ?? [];
    const log = sentIn(exchanges, screen.url ?? '', []);
    const effect = {
      ...effectUpTo(after),
      requests: log.filter((sent) => sent.at >= from && sent.at < to),
    };
    // Any field would hold what is typed into it.
    const isTelling = effect.came.some(({ kind }) => kind !== 'value');
    if (!isTelling && !effect.requests.some((sent) => sent.isWrite)) return undefined;
    const [later, scope] = [[effectUpTo(following)], after ? 'facts' : 'values'] as const;
    const recorded: Recorded = { effect, later: [...later], log, scope, typed: [] };
    return new PassedEffect(recorded, exchanges, await look(session, signal), session);
  }

  /** A write that the passing run never sent waits for `release`, which may never come. */
  delayOf(request: Request): number | Promise<number> {
    if (!isWrite(request.method) || this.#known.has(requestName(request))) return 0;
    this.#withheld.push(this.#session.masker.text(requestName(request)));
    return this.#release.promise;
  }

  release(): void {
    this.#release.resolve(0);
  }

  /** Call it after the input. */
  async differences(signal: AbortSignal | undefined): Promise<string[]> {
    const [session, before] = [this.#session, this.#before];
    await session.awaitQuiet('judge', signal);
    if (this.#withheld.length > 0)
      return this.#withheld.map((name) => `It sends ${name}, which Reins held back.`);
    const after = await look(session, signal);
    const log = sentIn(
      session.masker.data((await session.requestLog()) ?? []),
      session.target.url,
      [],
    );
    const requests = log.filter(({ at }) => at >= before.at);
    return new Comparison()
      .mismatches(this.#recorded, { before, after, requests, log })
      .map(({ then = 'nothing', now = 'nothing' }) => `When it passed: ${then}. Now: ${now}.`);
  }
}

/** As a run keeps it after a step. */
async function look(session: Session, signal: AbortSignal | undefined): Promise<Scene> {
  return sceneOf((await readMasked(session.app(signal), session.masker, false)).tree, session);
}
