import { isEnabled, isSelected, type Snapshot, type UiElement } from './element.ts';
import { kindOf } from './describe.ts';
import { fixedIdGlob } from './ranking/volatility.ts';

const FEWEST_IDS = 3;
const CELL = 200;

/** Equal for two states of an app that a user would call the same screen. */
export function screenIdentity({ elements }: Snapshot): string {
  const controls = elements.filter(({ control }) => control);
  const withId = controls.filter(({ identifier }) => identifier);
  const stateOf = (element: UiElement): string =>
    `${Number(isEnabled(element))}${Number(isSelected(element))}`;
  const byId = ({ identifier }: UiElement): string =>
    fixedIdGlob(identifier ?? '') ?? identifier ?? '';
  // Measured from the first element, a place is the same wherever the page has scrolled to.
  const top = elements[0]?.frame[1] ?? 0;
  const byPlace = (element: UiElement): string =>
    `${kindOf(element)} ${Math.floor(element.frame[0] / CELL)} ${Math.floor((element.frame[1] - top) / CELL)}`;
  const marks =
    withId.length >= FEWEST_IDS && withId.length * 2 >= controls.length
      ? withId.map((one) => `${byId(one)} ${stateOf(one)}`)
      : elements
          .filter(({ control, role }) => control || role === 'heading')
          .map(
            (one) =>
              `${one.role === 'heading' ? blankFigures(one.label) : byPlace(one)} ${stateOf(one)}`,
          );
  return [...new Set(marks)].sort().join('\n');
}

const blankFigures = (text: string | null): string => text?.replace(/\S*\d\S*/g, '') ?? '';
