import { projectWithoutConfig } from '../../../project/project.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import { Masker } from '../../../engine/evidence/masking/masker.ts';
import { type CaptureRule, firesOnAction } from '../../../engine/run/capture/capture-policy.ts';
import { maskedTitle } from '../../../engine/run/records.ts';
import { allSteps, NO_HOOKS, type Scenario } from '../../../language/scenario/scenario.ts';
import { say } from '../../../services/terminal/output.ts';
import {
  findProject,
  requireSuite,
  type TargetOptions,
} from '../../../services/terminal/target-options.ts';

const HEAVY = /^(video|deviceLog|appTrace|network)\b/;

/** Previews what a file's `capturePolicy` rules would capture, without an app. */
export async function explainCaptures(file: string, options: TargetOptions): Promise<number> {
  const { targets } =
    (await findProject([file], options)) ?? projectWithoutConfig(undefined, process.cwd());
  const masker = new Masker();
  for (const target of targets.slice(0, 1)) {
    const { scenarios } = await requireSuite([file], {
      ...target,
      hooks: NO_HOOKS,
      prelude: undefined,
    });
    for (const scenario of scenarios) {
      const lines =
        scenario.capturePolicy?.flatMap((rule) => explainRule(rule, scenario, masker)) ?? [];
      say(
        [masker.text(scenario.name), ...(lines.length > 0 ? lines : ['no capturePolicy'])].join(
          '\n  ',
        ),
      );
    }
  }
  return 0;
}

function explainRule(rule: CaptureRule, scenario: Scenario, masker: Masker): string[] {
  const { on } = rule;
  const tokens = [rule.capture].flat();
  const own = {
    ...scenario,
    ...NO_HOOKS,
    signIn: [],
    expect: [],
    steps: scenario.steps.filter(({ position }) => position !== undefined),
  };
  const steps = allSteps(own).filter(({ value }) => firesOnAction(rule, value));
  const isBroad =
    on.event !== undefined || (on.action !== undefined && /^\**$/.test(on.idMatches ?? ''));
  const heavy = isBroad ? tokens.filter((token) => HEAVY.test(token)) : [];
  return [
    `on ${inlineYaml(on)} → ${tokens.join(', ')}: ${on.action ? `${steps.length} ${steps.length === 1 ? 'step' : 'steps'}` : 'conditional'}`,
    ...steps.map(({ value, at }) => `  ${at.file}:${at.line}  ${maskedTitle(value, masker)}`),
    ...(heavy.length > 0 ? [`  ⚠ This broad rule captures ${heavy.join(', ')}.`] : []),
  ];
}
