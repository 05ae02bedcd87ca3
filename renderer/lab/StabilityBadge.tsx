import { Shield, ShieldAlert, ShieldCheck, ShieldHalf, ShieldX } from 'lucide-react';
import type { ReactNode } from 'react';
import { gradeSelector } from '../../core/language/element/ranking/grade.ts';
import type { Selector } from '../../core/language/element/selector.ts';
import './lab.css';
import { type LastCheck, rowOf, useLastCheck } from './last-check.ts';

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

function standingOf(check: LastCheck | null, selector: Selector, line: number): [Standing, string] {
  const row = rowOf(check, selector, line);
  const { grade, reason } = gradeSelector(selector);
  const looks = (standing: string): [Standing, string] => [
    grade,
    `Looks ${grade}, and ${standing}. ${reason}.`,
  ];
  if (check?.isStale && row?.verdict !== 'broke')
    return looks('the flow has changed since its check');
  if (!check || !row) return looks('is not yet checked');
  const under = (...outcomes: string[]): string =>
    check.conditions
      .filter((_, at) => outcomes.includes(row.cells[at]?.outcome ?? ''))
      .map(({ name }) => name)
      .join(', ');
  if (row.verdict === 'unproven') return looks('the check could not judge it everywhere');
  if (row.verdict !== 'held') {
    const where = under('missing', 'ambiguous', 'another element');
    const age = check.isStale ? ' The flow has changed since.' : '';
    return [row.verdict, `Broke in the stability check: ${where}.${age}`];
  }
  if (row.cells.filter(({ outcome }) => outcome === 'found').length === 1)
    return looks('was found in one plain replay');
  return ['held', [`Held in the stability check: ${under('found')}.`, ...check.untried].join(' ')];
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
