import type { RequestMatcher } from './requests.ts';
import type { z } from 'zod';
import type { Conceal } from '../element/describe.ts';
import type { Point, UiElement } from '../element/element.ts';
import type { Selector } from '../element/selector.ts';
import type { ElementTree } from '../element/tree.ts';
import type { App } from './app.ts';
import type { Capability } from './capabilities.ts';
import type { Path } from './schema/fields.ts';
import type { Progress } from './waiting/progress.ts';
import type { Blame, Screen } from './waiting/screen.ts';
import type { AddOnServices, Attachment, Services, VisualOutcome } from './services.ts';
import { selectorIn } from './schema/selector-schema.ts';

/** A selector, and where it stands in a step's or an assertion's arguments. */
export interface SelectorSite {
  path: Path;
  selector: Selector;
}

interface Definition<Args> {
  description: string;
  /** The arguments, as YAML. */
  example: string;
  schema: z.ZodType<Args>;
  /** It also runs on a target that has no screen. */
  isScreenless?: boolean;
  /** The session's add-on that carries it out. */
  addOn?: keyof AddOnServices;
  /** What it is about, when that is not its main selector. Never typed text. */
  subject?(args: NoInfer<Args>): string | undefined;
  /** The variables that it sets. */
  sets?(args: NoInfer<Args>): string[];
  /** The JSON Schema files that it names. */
  schemaFiles?(args: NoInfer<Args>): string[];
  /** The requests whose response bodies it judges. With `isFirstOnly`, only the first that fits. */
  readsBodies?(args: NoInfer<Args>): { matcher: RequestMatcher; isFirstOnly?: boolean };
  needs?(args: NoInfer<Args>): Capability[];
  /** The main one first. */
  selectors?(args: NoInfer<Args>): SelectorSite[];
}

/** What an assertion keeps besides its verdict. Its names are those of the `files`. */
export interface Exhibits {
  files?: Attachment[];
  visual?: VisualOutcome;
  golden?: { golden_name: string; golden_directory: string; golden_hash?: string; actual: string };
}

export interface AssertionResult extends Exhibits {
  from?: string;
  ok: boolean;
  kind: string;
  /** What was wanted. */
  detail: string;
  /** What was seen instead. */
  reason: string | null;
}

/** Input that was sent. It never holds typed text. */
export interface Actuation {
  gesture: string;
  points: Point[];
  /** The id of the element, if it has one. */
  target: string | null;
  duration_s?: number;
  scale?: number;
  radians?: number;
}

/** A list of the step's own steps that is to run next, once the variables are set. */
export interface Branch {
  key: string;
  title: string;
  vars?: Record<string, string>;
  /** The WebView in whose page the steps run. */
  webView?: UiElement;
}

export interface StepReport {
  target?: UiElement;
  /** The selector at which it failed, with its variables filled in. */
  culprit?: SelectorSite & Blame;
  actuations: Actuation[];
  assertions: AssertionResult[];
  warnings: string[];
  branches?: Branch[];
  /** Which way an `if` went, or how many matches a `forEach` had. */
  decision?: string;
  generated?: string;
}

export interface StepContext {
  /** Its calls already heed the step's deadline and cancellation. */
  app: App;
  screen: Screen;
  progress: Progress;
  report: StepReport;
  services: Services;
  /** The last action that was more than a check. */
  previous: string | undefined;
  /** No check has passed since then. */
  followsAction: boolean;
  /** `at` is by `performance.now()`. */
  lastTap: { point: Point; at: number } | undefined;
  setVar(name: string, value: string): void;
  /** Called before text goes into a field, so that a credential is masked from then on. */
  willType(field: UiElement, text: string): void;
}

/** How a coding agent or a model asks for a step in a few words. */
export interface ShortForm {
  /** The step's own name, unless given. */
  verb?: string;
  /** Such as `SEL TEXT`. A part in brackets may be left out. */
  takes: string;
  args: (sel: Selector | undefined, text: string) => unknown;
  /** With this, a model may ask for it too. Its `note` goes into the prompt. */
  forModels?: { verb?: string; note?: string };
}

export const ON_SELECTOR: ShortForm = { takes: 'SEL', args: (sel) => sel, forModels: {} };

export interface StepDefinition<Args = unknown> extends Definition<Args> {
  short?: ShortForm;
  /** Text that the step enters into the app. */
  typed?(args: Args): string;
  /** Text among its arguments that is a credential. */
  credentials?(args: Args): string[];
  /** The address that it sends a request to. */
  endpoint?(args: Args): string | undefined;
  /** The keys of its arguments whose tokens it fills in by itself, later. */
  boundLater?: string[];
  /** The keys of its arguments that hold steps. */
  nested?: string[];
  /** It only looks at the app. */
  isCheck?: boolean;
  /** It runs the user's own code, which may change anything without a request to show it. */
  runsCode?: boolean;
  /** The seconds that it may take if it names none, where `run.timeout` is less. */
  usualTimeout?: number;
  /** Absent where loading replaces the step. */
  run?(this: void, args: NoInfer<Args>, context: StepContext): Promise<void>;
}

export interface AssertionContext {
  tree: ElementTree;
  app: App;
  conceal: Conceal;
  services: Services;
  /** The arguments of every entry of this kind in the list, this one's too. */
  peers: unknown[];
  exhibit(exhibits: Exhibits): void;
  /** The one element that the selector names. Otherwise it throws, and the assertion fails. */
  one(selector: Selector): UiElement;
  /** Fails the assertion because nothing matches. */
  missing(selector: Selector): never;
  /** Notes that the assertion fails because something lies over its element. */
  covered(selector: Selector, cover: UiElement): void;
}

/** Nothing when the assertion holds; else what was seen. */
export type Objection = string | undefined;

export interface AssertionDefinition<Args = unknown> extends Definition<Args> {
  /** It reads elements that none of its selectors name. */
  needsWholeTree?: boolean;
  /** Whether it says that something is not there, or that there is no more. Only a quiet app shows that. */
  needsQuiet?(args: NoInfer<Args>): boolean;
  judge(args: Args, context: AssertionContext): Objection | Promise<Objection>;
}

export function defineStep<Args>(definition: StepDefinition<Args>): StepDefinition<Args> {
  return definition;
}

export function defineAssertion<Args>(
  definition: AssertionDefinition<Args>,
): AssertionDefinition<Args> {
  return definition;
}

/** For arguments that are themselves a selector. */
export function atRoot(args: Selector): SelectorSite[] {
  return [{ path: [], selector: selectorIn(args) }];
}

export function atKeys<Key extends string>(
  ...keys: Key[]
): (args: Partial<Record<Key, Selector>>) => SelectorSite[] {
  return (args) => keys.flatMap((key) => (args[key] ? [{ path: [key], selector: args[key] }] : []));
}

export function under(prefix: Path, sites: SelectorSite[]): SelectorSite[] {
  return sites.map((site) => ({ ...site, path: [...prefix, ...site.path] }));
}
