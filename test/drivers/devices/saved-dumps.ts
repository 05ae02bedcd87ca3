// Hierarchies of real apps. They are other projects' files, so they are read from beside the repository.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readDump } from '../../../core/drivers/read-dump.ts';
import { isActionable } from '../../../core/language/element/ranking/id-health.ts';
import { resolveOne } from '../../../core/language/element/match.ts';
import { rankSelectors } from '../../../core/language/element/ranking/rank.ts';
import { ElementTree } from '../../../core/language/element/tree.ts';
import { REPOSITORY } from '../../e2e/fixtures/processes.ts';

const FOLDER = join(REPOSITORY, '..', 'shared', 'data', 'hierarchies');

export const HAS_DUMPS = existsSync(FOLDER);
if (!HAS_DUMPS) console.warn(`Skipping the saved hierarchies: there is no ${FOLDER}.`);

export const LEGACY = 'ios-springboard-legacy.json';
export const DUMPS = HAS_DUMPS
  ? readdirSync(FOLDER).filter((name) => name !== 'README.md' && name !== LEGACY)
  : [];

export const textOf = (name) => readFileSync(join(FOLDER, name), 'utf8');
export const screenOf = (name) => readDump(textOf(name), name);

/** Each actionable element with its first selector, and what that finds once every frame has moved. */
export function rankedIn(name) {
  const screen = screenOf(name);
  const tree = new ElementTree(screen);
  const moved = ({ frame: [x, y, width, height], ...rest }) => ({
    ...rest,
    frame: [x + 37, y - 113, width, height],
  });
  const shifted = new ElementTree({ ...screen, elements: screen.elements.map(moved) });
  return tree.elements.filter(isActionable).map((element) => {
    const selector = rankSelectors(tree, element)[0]?.selector;
    return {
      element: shifted.get(element.ref),
      selector,
      found: selector && resolveOne(shifted, selector).element,
    };
  });
}
