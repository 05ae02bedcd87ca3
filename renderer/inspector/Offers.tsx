import type { ReactNode } from 'react';
import type { Offer } from '../../core/features/record/studio/inspection.ts';
import { stepLines } from '../../core/language/scenario/editing/format.ts';
import { MenuGroup, MenuItem } from '../ui/Menu.tsx';
import { accept } from './checks.ts';

const TITLES = { assert: 'Assert', wait: 'Wait', action: 'Act', extract: 'Extract' };

/** Menu items, each of which adds its step. */
export function Offers({ offers, title }: { offers: Offer[]; title?: string }): ReactNode {
  return [...Map.groupBy(offers, ({ group }) => group)].map(([group, members]) => (
    <MenuGroup key={group} title={title ?? TITLES[group]}>
      {members.map((offer, at) => (
        <MenuItem key={at} title={stepLines(offer.step).join('\n')} onSelect={() => accept(offer)}>
          {offer.title}
        </MenuItem>
      ))}
    </MenuGroup>
  ));
}
