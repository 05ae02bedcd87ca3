import { inlineYaml } from '../../element/inline-yaml.ts';
import type { Step } from '../../steps/step.ts';

/** The lines of a step as a person types it, without the dash. */
export function stepLines(step: Step): string[] {
  return Object.entries(step).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (key !== 'assert' || !step.assert) return [`${key}: ${inlineYaml(value)}`];
    return ['assert:', ...step.assert.flatMap((entry) => listItem(pairLines(entry), '  '))];
  });
}

export function listItem(lines: string[], indent: string): string[] {
  // Comments that come first stay above the dash.
  const first = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  return lines.map((line, at) => `${indent}${at < first ? '' : at === first ? '- ' : '  '}${line}`);
}

export function scenarioText(name: string, steps: Step[], from?: string): string {
  const lines = steps.flatMap((step) => listItem(stepLines(step), '    '));
  const head = [
    `- name: ${inlineYaml(name)}`,
    ...(from ? [`  from: ${inlineYaml(from)}`] : []),
    steps.length > 0 ? '  steps:' : '  steps: []',
  ];
  return [...head, ...lines, ''].join('\n');
}

export function pairLines(map: object): string[] {
  return Object.entries(map).map(([key, value]) => `${key}: ${inlineYaml(value)}`);
}
