import { ShieldAlert, ShieldCheck, ShieldHalf } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RankedSelector } from '../../core/language/element/ranking/rank.ts';

const LOOKS = {
  stable: { tone: 'good', Icon: ShieldCheck },
  moderate: { tone: 'warn', Icon: ShieldHalf },
  fragile: { tone: 'bad', Icon: ShieldAlert },
};

export function Grade({ grade }: Pick<RankedSelector, 'grade'>): ReactNode {
  const { tone, Icon } = LOOKS[grade];
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {grade}
    </span>
  );
}
