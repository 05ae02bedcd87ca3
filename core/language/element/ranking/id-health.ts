// How well a screen's ids would carry tests.
import type { UiElement } from '../element.ts';

// prettier-ignore
const ACTIONABLE = ['button', 'link', 'textField', 'searchField', 'textView', 'switch', 'slider', 'tab', 'cell'];

export const ID_LIMITS = { idCoverageOk: 0.9, idCoverageFail: 0.7 };
export type IdLimits = typeof ID_LIMITS;

export interface IdHealth {
  grade: 'Ready' | 'Partial' | 'Blocked';
  actionable: number;
  idCoverage: number;
  namespaceConformance: number;
  withoutId: UiElement[];
  offNamespace: string[];
  duplicateIds: string[];
}

export function isActionable({ traits, attributes, control }: UiElement): boolean {
  // Android's traits are names of classes, and its `textView` is plain text.
  return attributes.package === undefined
    ? traits.some((trait) => ACTIONABLE.includes(trait))
    : control;
}

export function idHealth(
  elements: UiElement[],
  namespaces: string[],
  limits: IdLimits = ID_LIMITS,
): IdHealth {
  const actionable = elements.filter(isActionable);
  const withoutId = actionable.filter(({ identifier }) => !identifier);
  const ids = elements.flatMap(({ identifier }) => identifier || []);
  const off =
    namespaces.length > 0 ? ids.filter((id) => !namespaces.includes(id.split('.')[0] ?? '')) : [];
  const duplicateIds = [...Map.groupBy(ids, (id) => id)].flatMap(([id, twins]) =>
    twins.length > 1 ? [id] : [],
  );
  const idCoverage =
    actionable.length > 0 ? (actionable.length - withoutId.length) / actionable.length : 0;
  const isBlocked =
    actionable.length === 0 || duplicateIds.length > 0 || idCoverage < limits.idCoverageFail;
  const isReady = idCoverage >= limits.idCoverageOk && off.length === 0;
  return {
    grade: isBlocked ? 'Blocked' : isReady ? 'Ready' : 'Partial',
    actionable: actionable.length,
    idCoverage,
    namespaceConformance: off.length > 0 ? (ids.length - off.length) / ids.length : 1,
    withoutId,
    offNamespace: [...new Set(off)],
    duplicateIds,
  };
}

/** For example `Partial: idCoverage 0.80, namespaceConformance 1.00, duplicateIds 0`. */
export function describeHealth({
  grade,
  idCoverage,
  namespaceConformance,
  duplicateIds,
}: IdHealth): string {
  return `${grade}: idCoverage ${idCoverage.toFixed(2)}, namespaceConformance ${namespaceConformance.toFixed(2)}, duplicateIds ${duplicateIds.length}`;
}
