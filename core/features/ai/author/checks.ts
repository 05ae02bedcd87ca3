import {
  collapseSpace,
  heldText,
  isEnabled,
  isSelected,
} from '../../../language/element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { findAll } from '../../../language/element/match.ts';
import { cssOf, type Selector } from '../../../language/element/selector.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { Pilot } from '../../record/index.ts';
import { type Check } from './moves.ts';
import { assertionFor } from '../../../language/steps/short-forms.ts';

export interface PlannedCheck {
  step: Step;
  /** Whether it would have held on that earlier screen. */
  heldOn: (tree: ElementTree) => boolean;
}

export async function planCheck({ kind, ref, text }: Check, pilot: Pilot): Promise<PlannedCheck> {
  const isOfText = kind === 'text' || kind === 'contains';
  if ((isOfText && !text?.trim()) || (kind === 'value' && text === null))
    throw new UserError(`A ${kind} check needs its text.`);
  const seen = pilot.seenAs(ref, kind === 'absent');
  const sel = await pilot.selectorFor(seen, isOfText);
  const literal = isOfText ? collapseSpace(text ?? '') : (text ?? '');
  const bound: Selector = pilot.session.bindings.bind(sel);
  return {
    step: {
      assert: [assertionFor(kind === 'absent' ? 'gone' : kind, sel, pilot.secrets.phrase(literal))],
    },
    heldOn(tree) {
      // A stored screen cannot be asked for CSS.
      const [found] =
        cssOf([bound]).length > 0 ? [tree.get(seen.element.ref)] : findAll(tree, bound);
      if (!found) return kind === 'absent';
      return {
        exists: true,
        absent: false,
        text: tree.visibleText(found) === literal,
        contains: tree.visibleText(found).includes(literal),
        value: heldText(found) === literal,
        enabled: isEnabled(found),
        disabled: !isEnabled(found),
        selected: isSelected(found),
      }[kind];
    },
  };
}
