import { isDeepStrictEqual } from 'node:util';
import type { Picture } from '../../driver.ts';
import type { Size } from '../../../language/element/element.ts';
import { messageOf } from '../../../base/errors.ts';
import { holdsPoint } from '../../../language/element/geometry.ts';
import type { Artifact } from '../../evidence/manifest.ts';
import { Masker } from '../../evidence/masking/masker.ts';
import { type Capture, captureScreen, readMasked } from '../../session/capture.ts';
import type { Session, StepOptions, StepResult } from '../../session/session.ts';
import { contentOf } from '../../../language/steps/actions/checks.ts';
import { type Step, stepSelectors } from '../../../language/steps/step.ts';
import type { CapturePolicy } from './capture-policy.ts';
import type { EvidenceFiles } from './evidence-files.ts';
import type { RunPlan } from '../plan.ts';

/** Keeps the evidence of one step, in two halves around it. */
export interface StepWatch extends Pick<StepOptions, 'onAimed'> {
  finish(result: StepResult): Promise<Artifact[]>;
}

/** A picture that is older may miss a change that the tree does not show, such as on a canvas. */
const FRESH_MS = 250;

interface Shot {
  session: Session;
  picture: Artifact;
  tree: Capture['tree'];
  takenAt: number;
}

/** The pictures and trees of a scenario's steps. */
export class StepEvidence {
  readonly #files: EvidenceFiles;
  readonly #policy: CapturePolicy;
  readonly #plan: Pick<RunPlan, 'keep' | 'signal'>;
  /** The screen after the last step, which stands for the one before the next. */
  #last: Shot | undefined;
  /** Of the last screen that was kept. */
  viewport: Size | null = null;

  constructor(files: EvidenceFiles, policy: CapturePolicy, plan: Pick<RunPlan, 'keep' | 'signal'>) {
    this.#files = files;
    this.#policy = policy;
    this.#plan = plan;
  }

  async watch(session: Session, step: Step, folder: string, origin: object): Promise<StepWatch> {
    const { keep, signal } = this.#plan;
    if (keep === 'none') return { finish: async () => [] };
    const shootBefore = (format?: Picture['format']): Promise<unknown> =>
      this.#shoot(session, `${folder}/before`, format).catch(() => undefined);
    if (this.#last?.session !== session) this.#last = undefined;
    // Whether this picture is kept may hang on the outcome, so it waits in memory.
    let held: Capture | undefined;
    if (!this.#policy.wantsPictureBefore(step)) {
      if (keep === 'all' && !this.#last) await shootBefore();
    } else if (keep === 'all') await shootBefore('png');
    else held = await this.#capture(session, 'png').catch(() => undefined);
    const content = async (): Promise<string | undefined> =>
      this.#policy.watchesChanges
        ? contentOf(session.app(signal)).catch(() => undefined)
        : undefined;
    const [contentBefore, first] = [await content(), this.#last];
    let before = first;

    return {
      // The "before" is the last picture, unless that does not show the target where it now is.
      onAimed: async ({ element, point }) => {
        const pictured = before?.tree.elements.find(({ ref }) => ref === element.ref);
        if (keep !== 'all' || before !== first || (pictured && holdsPoint(pictured.frame, point)))
          return false;
        await shootBefore(first?.picture.name.endsWith('.png') ? 'png' : undefined);
        before = this.#last;
        return before !== first;
      },
      finish: async (result) => {
        const outcome = {
          failed: result.reason !== null,
          screenChanged: contentBefore !== (await content()),
        };
        const isLossless = this.#policy.wantsAfter('screenshot', step, outcome);
        const wantsTree = outcome.failed || this.#policy.wantsAfter('elements', step, outcome);
        const isWanted = keep === 'all' || isLossless || wantsTree;
        const artifacts: Artifact[] = [];
        if (held && (isWanted || this.#policy.wantsPictureBefore(step, outcome))) {
          const name = `${folder}/before.${held.picture.format}`;
          artifacts.push(
            await this.#files.keepPicture('screenshot.before', name, held.picture.data, held.tree),
          );
        } else if (before && isWanted) {
          artifacts.push({ ...before.picture, kind: 'screenshot.before' });
        }
        this.#last = undefined;
        if (this.#policy.wantsAfter('rawTree', step, outcome))
          artifacts.push(...(await this.#keepDump(session, folder, result)));
        if (!isWanted) return artifacts;
        try {
          const onlyLooked = step.assert && result.polls === 0 && !wantsTree && !isLossless;
          const { picture, tree } =
            (onlyLooked && first && (await this.#ifStillShown(first))) ||
            (await this.#shoot(
              session,
              `${folder}/after`,
              isLossless ? 'png' : undefined,
              wantsTree,
            ));
          artifacts.push(picture, await this.#keepTree(folder, tree));
          if (outcome.failed && result.polls > 0 && awaitsElement(step, result)) {
            const diagnostic = {
              readiness: { ready: session.wasReady ?? null },
              trace: {
                polls: result.polls,
                awaited: result.awaited,
                final_element_count: tree.elements.length,
              },
              provenance: origin,
              elements: tree.elements,
            };
            artifacts.push(
              await this.#files.keepJson('waitDiagnostic', `${folder}/wait-timeout.json`, () =>
                session.masker.data(diagnostic),
              ),
            );
          }
        } catch (error) {
          // Evidence never alters a verdict, so a screen that cannot be captured costs a warning only.
          if (!session.ended && !signal.aborted)
            result.warnings.push(`The screen was not captured. ${messageOf(error)}`);
        }
        return artifacts;
      },
    };
  }

  /** For a failure outside any step. */
  async keepScreen(session: Session, folder: string): Promise<Artifact[]> {
    if (this.#plan.keep === 'none') return [];
    const shot = await this.#shoot(session, `${folder}/after`, undefined, true).catch(
      () => undefined,
    );
    return shot ? [shot.picture, await this.#keepTree(folder, shot.tree)] : [];
  }

  #keepTree(folder: string, tree: Capture['tree']): Promise<Artifact> {
    return this.#files.keep(
      'elements',
      `${folder}/elements.json`,
      Masker.serialise(tree, JSON.stringify),
    );
  }

  async #keepDump(session: Session, folder: string, { warnings }: StepResult): Promise<Artifact[]> {
    const dump = await session
      .app(this.#plan.signal)
      .device?.rawTree()
      .catch(() => undefined);
    const text = dump && session.masker.dump(dump.text, dump.elements);
    if (dump && text === undefined)
      warnings.push('The raw tree is withheld, as `redact.labels` is set.');
    return dump && text !== undefined
      ? [await this.#files.keep('rawTree', `${folder}/hierarchy.raw.${dump.format}`, text)]
      : [];
  }

  /** A check that passes at once has seen the screen of the picture just before it. */
  async #ifStillShown(shot: Shot): Promise<Shot | undefined> {
    const { session, tree, takenAt } = shot;
    if (performance.now() - takenAt > FRESH_MS) return undefined;
    const now = await readMasked(session.app(this.#plan.signal), session.masker, false);
    return isDeepStrictEqual(now.tree, tree) ? (this.#last = shot) : undefined;
  }

  #capture(session: Session, format?: Picture['format'], wantsTree?: boolean): Promise<Capture> {
    return this.#files.masking('elements.json', () =>
      captureScreen(session.app(this.#plan.signal), session.masker, format, wantsTree),
    );
  }

  async #shoot(
    session: Session,
    name: string,
    format?: Picture['format'],
    wantsTree?: boolean,
  ): Promise<{ picture: Artifact; tree: Capture['tree'] }> {
    const { picture, tree } = await this.#capture(session, format, wantsTree);
    const stored = await this.#files.keepPicture(
      'screenshot.after',
      `${name}.${picture.format}`,
      picture.data,
      tree,
    );
    this.#last = { session, picture: stored, tree, takenAt: performance.now() };
    this.viewport = tree.viewport;
    return { picture: stored, tree };
  }
}

function awaitsElement(step: Step, { target }: StepResult): boolean {
  return stepSelectors(step).length > 0 && (step.wait !== undefined || target === undefined);
}
