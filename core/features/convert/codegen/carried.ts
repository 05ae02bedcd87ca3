// What the emitters whose tests carry the engine hand to it, in whichever language.
import { asserts, targetFor } from '../../../engine/run/jobs.ts';
import { allSteps, partiesOf, type Scenario } from '../../../language/scenario/scenario.ts';
import type { Party } from '../../../language/scenario/settings.ts';
import { type Assertion, openAssertion } from '../../../language/steps/assertion.ts';
import type { Mock } from '../../../language/steps/requests.ts';
import {
  asLiteral,
  isWholeToken,
  mapStrings,
  substitute,
} from '../../../language/steps/schema/tokens.ts';
import { assertionsOf } from '../../../language/steps/screenless.ts';
import { type Action, openStep, type Step, STEPS } from '../../../language/steps/step.ts';
import { siblingFor } from '../../../project/parties.ts';
import type { Target } from '../../../project/target.ts';
import { settingsOf } from '../exported/settings.ts';
import {
  type Beginning,
  ESCAPE_MARK,
  type Lines,
  refuse,
  type Style,
  type Use,
} from './language.ts';

interface Person {
  signIn?: Use & {
    stay?: boolean;
    validWhen?: Assertion;
  };
  /** Another target of the config. */
  app?: Target;
}

/** All that is settled before a scenario's first step. */
export interface Start {
  scenario: Scenario;
  /** Its first row, with every component in place. */
  expanded: Scenario;
  own: Person;
  others: [name: string, Person][];
  mocks: Mock[];
  interrupts: { condition: Assertion; lines: Lines }[];
}

/** For a framework whose tests carry Reins's engine, which takes any step and opens the app. */
export function carried(
  start: (start: Start, target: Target) => Lines,
  step: Style['step'],
): Style {
  return {
    begin(beginning) {
      const { scenario, target, attempt } = beginning;
      const opening = attempt(scenario.at, scenario.name, () => start(startOf(beginning), target));
      return { opening, signIn: [] };
    },
    step,
    // The engine judges them all on one screen.
    expectations: (entries) => (entries.length > 0 ? [entries] : []),
  };
}

function startOf({ scenario, expanded, target, interrupts, use, marked }: Beginning): Start {
  const personOf = (session: Party['session']): Person => {
    if (!session) return {};
    if ('manual' in session) return refuse('A sign-in by hand');
    return {
      signIn: { ...use(session), stay: session.stay, validWhen: marked(session.validWhen) },
    };
  };
  return {
    scenario,
    expanded,
    own: personOf(scenario.preconditions?.session),
    others: partiesOf(scenario)
      .filter(([name]) => name !== target.name)
      .map(([name, party]) => [
        name,
        { ...personOf(party.session), app: siblingFor(scenario, name, target) },
      ]),
    mocks: marked({ setMocks: scenario.mocks ?? [] }).setMocks,
    interrupts: interrupts.map(({ condition, write }) => ({
      condition: marked(condition.value),
      lines: write(),
    })),
  };
}

// prettier-ignore
const LACKING = [
  'explore', 'web', 'openUrl', 'setLocation', 'setClipboard', 'clearClipboard', 'setOrientation',
  'pressButton', 'setPickerValue', 'handleSystemAlert', 'push', 'overrideStatusBar',
  'clearStatusBar', 'background', 'foreground', 'clearKeychain', 'publish', 'tool',
];
const LACKING_CHECKS = ['message', 'drift'];

/** Those that a test calls by name. The others become its own branches, loops and functions. */
export function carriedActions(): Action[] {
  const others = [...LACKING, 'if', 'forEach', 'group', 'use'];
  return (Object.keys(STEPS) as Action[]).filter((action) => !others.includes(action));
}

/** It stands where a token's escape would. */
export const LATER = 'later';

/** Leaves the variables and secrets in it for the step itself to read. */
export function readLater<Value>(value: Value): Value {
  return mapStrings(value, (written) =>
    substitute(written, ({ namespace, name }) =>
      namespace === 'vars' || namespace === 'secrets'
        ? `\${${namespace}.${name.split(ESCAPE_MARK)[0]}${ESCAPE_MARK}${LATER}}`
        : undefined,
    ),
  );
}

/** Throws for a step that the engine cannot carry out. */
export function carriedStep(step: Step): { action: string; args: unknown } {
  const { action, args } = openStep(step);
  if (LACKING.includes(action)) refuse('This step');
  for (const { kind } of assertionsOf(step).map(openAssertion))
    if (LACKING_CHECKS.includes(kind)) refuse(`The assertion ${kind}`);
  if (!['http', 'negative'].includes(action)) return { action, args };
  const { json, undo } = args as { json?: unknown; undo?: object };
  const isTyped = (text: string): boolean => isWholeToken(text) && text.startsWith('${vars.');
  return {
    action,
    args: {
      ...(args as object),
      json: mapStrings(json, (text) => (isTyped(text) ? readLater(text) : text)),
      undo: readLater(undo),
    },
  };
}

const nonEmpty = <Value extends object>(value: Value): Value | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

/** `refer` gives what stands for a component in the code. */
export function carriedStart(
  { scenario, expanded, own, others }: Start,
  target: Target,
  refer: (routine: string) => unknown,
): { own: object; targets: Record<string, object> } {
  const personOf = ({ signIn, app }: Person): object => {
    const hasHooks = Object.values(app?.hooks ?? {}).some((list: unknown[]) => list.length > 0);
    if (app && app.platform !== 'web') refuse(`The ${app.platform} target ${app.name}`);
    if (hasHooks) refuse(`Another target with hooks, such as ${app?.name},`);
    return {
      url: app && asLiteral(app.url),
      settings: app && nonEmpty(asLiteral(settingsOf(app))),
      signIn: signIn && {
        steps: refer(signIn.routine),
        with: nonEmpty(Object.fromEntries(signIn.values)),
        stay: signIn.stay,
        validWhen: signIn.validWhen,
      },
    };
  };
  const { clock, runsOn } = scenario.preconditions ?? {};
  const { browser } = targetFor(scenario, target);
  const { viewport, locale, timezone, colorScheme, emulate, cpuSlowdown } = browser;
  const notes = Object.entries({
    mail: allSteps(expanded).some(({ value }) => value.email),
    bodies: asserts(expanded, 'responseSchema') || asserts(expanded, 'contract'),
    firstScreen: asserts(expanded, 'golden'),
  }).flatMap(([name, isNeeded]) => (isNeeded ? name : []));
  return {
    own: {
      ...personOf(own),
      settings: runsOn?.browser && {
        browser: { viewport, locale, timezone, colorScheme, emulate, cpuSlowdown },
      },
      clock,
      notes: nonEmpty(notes),
    },
    targets: Object.fromEntries(others.map(([name, one]) => [name, personOf(one)])),
  };
}
