import { inlineYaml } from '../../language/element/inline-yaml.ts';
import type { UiElement } from '../../language/element/element.ts';
import { isSameSelector, type Selector } from '../../language/element/selector.ts';
import { stepLines } from '../../language/scenario/editing/format.ts';
import type { SelectorSite, StepReport } from '../../language/steps/definition.ts';
import { openStep, type Step, stepSelectors, withMainSelector } from '../../language/steps/step.ts';
import type { ScreenOptions } from '../../language/steps/waiting/screen.ts';

/** Ties what a `Screen` finds and blames to the places in the step. `bound` has its variables filled in. */
export function stepHooks(
  written: Step,
  bound: Step,
  report: StepReport,
  onFound: ((site: SelectorSite, element: UiElement) => Promise<void>) | undefined,
): Pick<ScreenOptions, 'action' | 'force' | 'onWarning' | 'onFound' | 'onBlame' | 'rewrite'> {
  const { action, definition } = openStep(written);
  const sitesOf = (selector: Selector): SelectorSite[] =>
    stepSelectors(bound).filter((site) => isSameSelector(site.selector, selector));
  return {
    action,
    force: bound.force ?? false,
    onWarning: (text) => report.warnings.push(text),
    onFound: async (selector, element) => {
      for (const site of sitesOf(selector)) await onFound?.(site, element);
    },
    onBlame: (selector, blame) => {
      const [site] = sitesOf(selector);
      report.culprit ??= site && { ...site, ...blame };
    },
    // Quoting a step that types would show its text, which may be a password.
    rewrite: (selector) =>
      'typed' in definition || definition.nested || stepSelectors(written).length > 1
        ? inlineYaml(selector)
        : (stepLines(withMainSelector(written, selector))[0] ?? ''),
  };
}
