import { Shield, ShieldAlert, ShieldCheck, ShieldHalf, ShieldX } from 'lucide-react';
import type { ReactNode } from 'react';
import { gradeSelector } from '../../core/language/element/ranking/grade.ts';
import { isSameSelector, type Selector } from '../../core/language/element/selector.ts';
import type { StabilityCheck } from '../../core/features/lab/studio/calls.ts';
import './lab.css';
import { rowOf, useLastCheck } from './last-check.ts';

/** Worst first. `broke`, `advice` and `held` come from a check; the rest from how a selector is written. */
const ICONS = {
  broke: ShieldX,
  fragile: ShieldAlert,
  advice: ShieldHalf,
  moderate: ShieldHalf,
  stable: Shield,
  held: ShieldCheck,
};

type Standing = keyof typeof ICONS;

function standingOf(
  check: StabilityCheck | null,
  selector: Selector,
  line: number,
): [Standing, string] {
  const row = rowOf(check, selector, line);
  if (!check || !row) {
    const { grade, reason } = gradeSelector(selector);
    return [grade, `Looks ${grade}, and is not yet checked. ${reason}.`];
  }
  if (row.verdict === 'held' || !isSameSelector(row.selector, selector))
    return ['held', 'Held in the stability check.'];
  const where = check.conditions.filter(
    (_, at) => !['found', 'not reached'].includes(row.cells[at]?.outcome ?? ''),
  );
  return [
    row.verdict,
    `Broke in the stability check: ${where.map(({ name }) => name).join(', ')}.`,
  ];
}

/** How the weakest of a step's selectors stands. */
export function StabilityBadge({
  selectors,
  line,
}: {
  selectors: Selector[];
  line: number;
}): ReactNode {
  const check = useLastCheck((state) => state.check);
  const standings = selectors.map((selector) => standingOf(check, selector, line));
  const [worst] = Object.keys(ICONS).flatMap((name) =>
    standings.filter(([standing]) => standing === name),
  );
  if (!worst) return null;
  const [standing, words] = worst;
  const Icon = ICONS[standing];
  return (
    <span
      className="stability"
      data-standing={standing}
      role="img"
      aria-label={words}
      title={words}
    >
      <Icon />
    </span>
  );
}
