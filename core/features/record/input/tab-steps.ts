import { escapeRegex } from '../../../language/element/patterns.ts';
import { fixedPathRegex } from '../../../language/element/ranking/volatility.ts';
import type { Tab } from '../../../language/steps/app.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { SecretStore } from '../../../services/studio/secret-store.ts';

/** The step that finds this tab among the open ones on any deployment. */
export function switchTo(tab: Tab, tabs: Tab[], secrets: SecretStore): Step {
  const index = tabs.indexOf(tab);
  const path = /^https?:/.test(tab.url) ? new URL(tab.url).pathname : '';
  const urlMatches = fixedPathRegex(path);
  const titleMatches = `^${escapeRegex(tab.title)}$`;
  const isUnique = (pattern: string, field: 'url' | 'title'): boolean =>
    index > 0 &&
    secrets.conceal(tab[field]) === tab[field] &&
    tabs.filter((one) => new RegExp(pattern).test(one[field])).length === 1;
  if (path.length > 1 && isUnique(urlMatches, 'url'))
    return { switchTab: { urlMatches: secrets.phrase(urlMatches) } };
  if (tab.title && isUnique(titleMatches, 'title'))
    return { switchTab: { titleMatches: secrets.phrase(titleMatches) } };
  return { switchTab: { index } };
}
