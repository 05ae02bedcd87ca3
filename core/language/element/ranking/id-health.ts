// How well a screen's controls can be named.
import type { Snapshot, UiElement } from '../element.ts';
import { ElementTree } from '../tree.ts';
import { rankSelectors } from './rank.ts';

/** Ranking a control reads the whole screen, so a large one is judged by a sample. */
const MOST_RANKED = 100;
// prettier-ignore
const ACTIONABLE = ['button', 'link', 'textField', 'searchField', 'textView', 'switch', 'slider', 'tab', 'cell'];

export const ID_LIMITS = { idCoverageOk: 0.9, idCoverageFail: 0.7 };
export type IdLimits = typeof ID_LIMITS;

export interface IdHealth {
  grade: 'Ready' | 'Partial' | 'Blocked';
  actionable: number;
  idCoverage: number;
  namespaceConformance: number;
  /** The share of the controls that have a selector which is not fragile. */
  named: number;
  /** The controls that hold the grade back. */
  lacking: UiElement[];
  offNamespace: string[];
  duplicateIds: string[];
}

export function isActionable({ traits, attributes, control }: UiElement): boolean {
  // Android's traits are names of classes, and its `textView` is plain text.
  return attributes.package === undefined
    ? traits.some((trait) => ACTIONABLE.includes(trait))
    : control;
}

/** A project that sets `limits` asks for test ids, and is graded by those alone. */
export function idHealth(snapshot: Snapshot, namespaces: string[], limits?: IdLimits): IdHealth {
  const { elements } = snapshot;
  const actionable = elements.filter(isActionable);
  const withoutId = actionable.filter(({ identifier }) => !identifier);
  const ids = elements.flatMap(({ identifier }) => identifier || []);
  const off =
    namespaces.length > 0 ? ids.filter((id) => !namespaces.includes(id.split('.')[0] ?? '')) : [];
  const duplicateIds = [...Map.groupBy(ids, (id) => id)].flatMap(([id, twins]) =>
    twins.length > 1 ? [id] : [],
  );
  const tree = new ElementTree(snapshot);
  const sample = actionable.filter(
    (_, at) => at % Math.ceil(actionable.length / MOST_RANKED) === 0,
  );
  const unnamed = sample.filter(
    (one) => (rankSelectors(tree, one)[0]?.grade ?? 'fragile') === 'fragile',
  );
  const [idCoverage, named] = [shareLeft(actionable, withoutId), shareLeft(sample, unnamed)];

  const [share, { idCoverageOk, idCoverageFail }] = limits
    ? [idCoverage, limits]
    : [named, ID_LIMITS];
  const isBlocked =
    actionable.length === 0 || share < idCoverageFail || (limits && duplicateIds.length > 0);
  const isReady = share >= idCoverageOk && off.length === 0;
  return {
    grade: isBlocked ? 'Blocked' : isReady ? 'Ready' : 'Partial',
    actionable: actionable.length,
    idCoverage,
    namespaceConformance: off.length > 0 ? shareLeft(ids, off) : 1,
    named,
    lacking: limits ? withoutId : unnamed,
    offNamespace: [...new Set(off)],
    duplicateIds,
  };
}

function shareLeft(all: unknown[], taken: unknown[]): number {
  return all.length > 0 ? (all.length - taken.length) / all.length : 0;
}

/** For example `Ready: idCoverage 0.80, namespaceConformance 1.00, duplicateIds 0, named 0.95`. */
export function describeHealth(health: IdHealth): string {
  const { grade, idCoverage, namespaceConformance, duplicateIds, named } = health;
  return `${grade}: idCoverage ${idCoverage.toFixed(2)}, namespaceConformance ${namespaceConformance.toFixed(2)}, duplicateIds ${duplicateIds.length}, named ${named.toFixed(2)}`;
}
