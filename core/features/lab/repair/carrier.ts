// Repairs each selector where a replay meets it, and goes on in the same session. A replay for each
// break would start from what the one before it left in the app.
import path from 'node:path';
import { portablePath } from '../../../base/files.ts';
import { inlineYaml } from '../../../language/element/inline-yaml.ts';
import type { Selector } from '../../../language/element/selector.ts';
import { tokenValues } from '../../../language/scenario/editing/selector-sites.ts';
import type { Scenario } from '../../../language/scenario/scenario.ts';
import { substitute, mapStrings } from '../../../language/steps/schema/tokens.ts';
import { addOnsOf } from '../../../language/steps/screenless.ts';
import { type Step, withSelectorAt } from '../../../language/steps/step.ts';
import { diffOf } from '../../../project/project-selectors.ts';
import { saveEdit } from '../../../project/save-edit.ts';
import { lateness } from '../../../engine/run/clues.ts';
import { NEW_SESSIONS } from '../../../engine/run/plan.ts';
import { epochSeconds, maskedTitle, scenarioKey } from '../../../engine/run/records.ts';
import type { Runtime } from '../../../engine/run/replay.ts';
import {
  type ProbedStep,
  type SelectorProbe,
  type Use,
  useAt,
} from '../../../engine/run/selector-probe.ts';
import { readMasked } from '../../../engine/session/capture.ts';
import {
  Session,
  type SessionOptions,
  type StepOptions,
  type StepResult,
} from '../../../engine/session/session.ts';
import { type Attempt, isAsset, type PageError } from '../../../results/history/attempt.ts';
import { gist } from '../../../results/reports/text.ts';
import type { Breakage, StepName } from './breakage.ts';
import { stepIn, SWAPPED } from './leftovers.ts';
import { PassedEffect } from './passed-effect.ts';
import { diagnose, diagnoseBreakage, type Repair, type RepairMeans } from './repair.ts';
import { replayAndKeep } from './rerun.ts';

/** Each break costs a timeout, and a person takes their time. */
const SCENARIO_TIMEOUT = 86_400;
const DIFFERENCES_LISTED = 3;

export type Reported = Repair & { written: boolean };

export interface Person {
  /** The ref of the candidate that is meant. */
  picks(declined: Repair): Promise<string | undefined>;
  accepts(doubted: Repair): Promise<boolean>;
}

export interface CarrierParts {
  runtime: Runtime;
  means: RepairMeans;
  person: Person | undefined;
  report: (one: Reported) => void;
}

interface Swap {
  repair: Repair;
  from: Selector;
  to: Selector;
  isWritten?: boolean;
  /** What the step must do, as its words are in doubt and nobody has accepted them. */
  effect?: PassedEffect;
}

const placeOf = ({ at, path: where }: Use): string => `${at.file}:${at.line} ${where.join()}`;

/** Takes one scenario through a release. */
export class Carrier implements SelectorProbe {
  readonly #scenario: Scenario;
  readonly #parts: CarrierParts;
  readonly #earlier: Attempt[];
  readonly #swaps = new Map<string, Swap>();
  /** The scenario was loaded before these edits, which may have moved its lines. */
  readonly #shifts: { file: string; line: number; by: number }[] = [];
  readonly #accepted = new Set<string>();
  #titles: string[] = [];
  #errors: PageError[] = [];
  #guard: PassedEffect | undefined;
  #hasSocket = false;
  #ending: 'reported' | 'replay' | 'failed' | undefined;

  /** `earlier` are the failed runs that may have left their data in the app. */
  constructor(scenario: Scenario, earlier: Attempt[], parts: CarrierParts) {
    this.#scenario = scenario;
    this.#earlier = [...earlier];
    this.#parts = parts;
  }

  /** Gives the last replay. */
  async carry(): Promise<Attempt> {
    const { runtime, means, report } = this.#parts;
    const target = { ...runtime.target, scenarioTimeout: SCENARIO_TIMEOUT };
    const sessions = { ...NEW_SESSIONS, acquire: (options: SessionOptions) => this.#open(options) };
    [this.#titles, this.#errors, this.#guard, this.#ending] = [[], [], undefined, undefined];
    const attempt = await replayAndKeep(this.#scenario, runtime, means.history, {
      target,
      sessions,
      probe: this,
    });
    const { failure, steps } = attempt.record;
    if (this.#ending === 'replay') {
      this.#earlier.push(attempt);
      // A trial belongs to its session.
      for (const [place, { effect, isWritten }] of this.#swaps)
        if (effect && !isWritten) this.#swaps.delete(place);
      return this.carry();
    }
    if (failure !== null && steps.length > 0 && this.#ending !== 'reported')
      report({ ...(await diagnose(attempt, this.#means)).repair, written: false });
    return attempt;
  }

  async execute(
    { step: written, uses }: ProbedStep,
    session: Session,
    options: StepOptions,
  ): Promise<StepResult> {
    const title = maskedTitle(written, session.masker);
    const name = { title, round: this.#titles.filter((one) => one === title).length };
    this.#titles.push(title);
    for (;;) {
      const swapped = uses.flatMap((use) => {
        const swap = this.#swaps.get(placeOf(use));
        const values = swap && tokenValues(swap.from, use.selector);
        return values ? [{ use, swap, to: filled(swap.to, values) }] : [];
      });
      const step = swapped.reduce((all, { use, to }) => withSelectorAt(all, use.path, to), written);
      const result = await session.execute(step, options);
      result.warnings.push(...swapped.map(({ to }) => `${SWAPPED} ${inlineYaml(to)} here.`));
      // What fails after a failure, in the cleanup, may fail because of it.
      if (this.#ending || session.ended || options.signal?.aborted) return result;

      const broken = result.reason === null ? undefined : useAt(uses, result.culprit?.path ?? []);
      if (broken && !swapped.some(({ use }) => use === broken)) {
        const breakage = await this.#breakage(name, step, broken, result, session, options);
        if (await this.#mend(breakage, broken, session, options)) {
          const hasSent = result.actuations.length > 0 || addOnsOf(step).length > 0;
          if (!hasSent || step.scroll) continue;
          // Input is never sent twice in a session.
          this.#ending = 'replay';
          return result;
        }
        this.#ending = 'reported';
      }
      for (const { use, swap } of swapped) await this.#settle(use, swap, result, options);
      if (result.reason !== null) this.#ending ??= 'failed';
      return result;
    }
  }

  get #means(): RepairMeans {
    return { ...this.#parts.means, earlier: this.#earlier };
  }

  async #open(options: SessionOptions): Promise<Session> {
    const session = await Session.open({
      ...options,
      delay: (request) => this.#guard?.delayOf(request) ?? 0,
    });
    session.listen((event) => {
      if (event.type === 'socketText') this.#hasSocket = true;
      if (event.type !== 'console' || !event.isUncaught) return;
      const text = session.masker.text(event.text).replace(/\n[^]*/, '');
      this.#errors.push({ at: epochSeconds(), text, isUncaught: true });
    });
    return session;
  }

  async #breakage(
    name: StepName,
    step: Step,
    use: Use,
    result: StepResult,
    session: Session,
    { signal = this.#parts.runtime.signal }: StepOptions,
  ): Promise<Breakage> {
    const { masker, target } = session;
    const { selector = use.selector, problem = 'missing' } = result.culprit ?? {};
    const late = await lateness({ step, result, endedAt: epochSeconds() }, session, signal);
    const file = portablePath(target.root, path.resolve(use.at.file));
    const requests = ((await session.requestLog()) ?? []).filter((one) => !isAsset(one));
    return {
      scenario: masker.text(this.#scenario.name),
      key: scenarioKey(this.#scenario, target, masker),
      file,
      line: this.#shifts.reduce(
        (line, shift) => line + (shift.file === file && shift.line < line ? shift.by : 0),
        use.at.line,
      ),
      failure: masker.text(result.reason ?? ''),
      step: name,
      culprit: { ...use, selector: use.text, bound: masker.data(selector), problem },
      isLate: problem === 'late' || late !== undefined,
      screen: (await readMasked(session.app(signal), masker, true)).tree,
      picture: null,
      activity: { errors: this.#errors, requests: masker.data(requests) },
      coverOf: async ({ ref }) => {
        const reach = await session.app(signal).reach(ref, { purpose: 'act' });
        return reach.state === 'covered' ? reach.cover : undefined;
      },
    };
  }

  /** Whether there is another selector to try. If not, that has been reported. */
  async #mend(
    breakage: Breakage,
    use: Use,
    session: Session,
    { signal }: StepOptions,
  ): Promise<boolean> {
    const { person, report } = this.#parts;
    const own = await diagnoseBreakage(breakage, this.#means);
    const mayPick = own.repair.outcome === 'declined' && own.repair.candidates.length > 0;
    const picked = mayPick ? await person?.picks(own.repair) : undefined;
    const { repair, passed } = picked ? await diagnoseBreakage(breakage, this.#means, picked) : own;
    const { from, to, doubt } = repair;
    const isInDoubt = doubt !== null && !picked && !this.#accepted.has(doubt);
    const then = passed && stepIn(passed.attempt, breakage.step);
    // What a device or a WebSocket sends cannot be held back, so nothing is pressed there on trial.
    const effect =
      isInDoubt && then && !this.#guard && !this.#hasSocket && !session.app().device
        ? await PassedEffect.of(passed.attempt, then, passed.screen, session, signal)
        : undefined;
    if (!from || !to || (isInDoubt && !effect && !(await this.#isAccepted(repair)))) {
      report({ ...repair, written: false });
      return false;
    }
    if (effect) this.#guard = effect;
    this.#swaps.set(placeOf(use), { repair, from, to, effect });
    return true;
  }

  async #isAccepted(repair: Repair): Promise<boolean> {
    const isAccepted = (await this.#parts.person?.accepts(repair)) ?? false;
    if (isAccepted) this.#accepted.add(repair.doubt ?? '');
    return isAccepted;
  }

  /** Writes the edit if its step has borne it out. Otherwise the step fails. */
  async #settle(use: Use, swap: Swap, result: StepResult, { signal }: StepOptions): Promise<void> {
    if (swap.isWritten) return;
    const { runtime, report } = this.#parts;
    const { repair, to, effect } = swap;
    // In a list of assertions only its own counts, as the next may have a broken selector too.
    const isListed = use.path[0] === 'assert' && result.assertions[Number(use.path[1])]?.ok;
    if (result.reason !== null && !isListed) {
      this.#ending = 'reported';
      return report({
        ...repair,
        outcome: 'declined',
        reason: `With ${inlineYaml(to)} the step did not pass, so nothing was written.`,
        evidence: [gist(runtime.masker.text(result.reason))],
        diff: null,
        otherUses: [],
        written: false,
      });
    }
    const differences = (await effect?.differences(signal))?.slice(0, DIFFERENCES_LISTED) ?? [];
    const verdict = differences.length > 0 ? 'another effect than' : 'the same effect as';
    const evidence = effect ? [`It had ${verdict} when it passed.`, ...differences] : [];
    if (differences.length > 0 && !(await this.#isAccepted({ ...repair, evidence }))) {
      result.reason = `With ${inlineYaml(to)} the step had another effect. ${differences.join(' ')}`;
      this.#ending = 'reported';
      return report({ ...repair, evidence, written: false });
    }
    effect?.release();
    if (this.#guard === effect) this.#guard = undefined;
    report({ ...repair, evidence, diff: await this.#write(swap), written: true });
  }

  /** Gives the diff. */
  async #write(swap: Swap): Promise<string> {
    const { runtime, means } = this.#parts;
    const { file, line } = swap.repair;
    const edit = await means.selectors.replace(
      await means.selectors.find(file, line, swap.from),
      swap.to,
    );
    await saveEdit(runtime.target.root, edit);
    swap.isWritten = true;
    const by = edit.after.split('\n').length - edit.before.split('\n').length;
    this.#shifts.push({ file, line, by });
    return diffOf(edit);
  }
}

/** A loaded step has the values of its row and its component's call already. */
function filled(written: Selector, values: Map<string, string>): Selector {
  return mapStrings(written, (text) =>
    substitute(text, ({ namespace, name }) => values.get(`\${${namespace}.${name}}`)),
  );
}
