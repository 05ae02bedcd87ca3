import { failureOf, type ScenarioRecord } from '../../engine/evidence/manifest.ts';
import type { Session } from '../../engine/session/session.ts';
import { resolveOne } from '../../language/element/match.ts';
import type { RankedSelector } from '../../language/element/ranking/rank.ts';
import type { Selector } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { openStep, type Step, stepSelectors } from '../../language/steps/step.ts';
import type { PlaybackView } from './calls/state.ts';

/** A failure as the step list shows it, with the selectors that might mend it. */
export class PlaybackFailures {
  /** For each recorded selector, the others that named its element at the time. */
  readonly #alternatives = new Map<string, RankedSelector[]>();

  noteAlternatives([best, ...others]: RankedSelector[]): void {
    if (best) this.#alternatives.set(JSON.stringify(best.selector), others);
  }

  async of(
    record: ScenarioRecord,
    flowFile: string,
    steps: Step[],
    session: Session | undefined,
  ): Promise<PlaybackView['failure']> {
    const { file, line, title, reason: cause } = failureOf(record);
    const failed = record.steps.find(({ ok }) => !ok);
    const index = failed?.position ?? null;
    const row = /\[row \d+: .*\]$/s.exec(record.scenario)?.[0];
    const isElsewhere = file !== flowFile;
    const reason = [
      row,
      isElsewhere && `${file}:${line}  ${title}`,
      cause,
      ...(record.warnings ?? []),
    ]
      .filter(Boolean)
      .join('\n');
    const step = index === null ? undefined : steps[index];
    // Where the selector found its element, another selector would mend nothing.
    const written = step && !failed?.fingerprint ? stepSelectors(step)[0]?.selector : undefined;
    // A check may be on the very words that its selector holds.
    const wordsOf = ({ name, label, labelMatches, text, value }: Selector = {}): string =>
      JSON.stringify([label ?? name ?? text ?? labelMatches, value]);
    const isOnWords = step && openStep(step).definition.isCheck && wordsOf(written) !== wordsOf();
    const known = (this.#alternatives.get(JSON.stringify(written ?? null)) ?? []).filter(
      ({ selector }) => !isOnWords || wordsOf(selector) === wordsOf(written),
    );
    const app = known.length > 0 ? session?.app() : undefined;
    const snapshot = await app
      ?.snapshot({ only: known.map(({ selector }) => selector) })
      .catch(() => undefined);
    const tree = snapshot && new ElementTree(snapshot);
    const alternatives = known.filter(
      ({ selector }) => tree && resolveOne(tree, selector).outcome === 'found',
    );
    const { problem } = failed?.culprit ?? record.expect_culprit ?? {};
    const isSelector = problem === 'missing' || problem === 'ambiguous';
    return { index, line: isElsewhere ? record.line : line, reason, isSelector, alternatives };
  }
}
