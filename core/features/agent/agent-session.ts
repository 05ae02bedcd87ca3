import path from 'node:path';
import { isRef, openAfter, Pilot, requireUnused, StaleRef } from '../record/index.ts';
import { isDevice } from '../../project/config/device-settings.ts';
import { OWNER_ONLY, writeWhole } from '../../base/files.ts';
import type { UiElement } from '../../language/element/element.ts';
import { explainError, UserError } from '../../base/errors.ts';
import { findAll } from '../../language/element/match.ts';
import { cssOf } from '../../language/element/selector.ts';
import { ElementTree } from '../../language/element/tree.ts';
import { counted } from '../../base/wording.ts';
import type { Runtime } from '../../engine/run/replay.ts';
import { captureScreen } from '../../engine/session/capture.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';
import { installApp, listApps, listDevices } from './device-verbs.ts';
import { type Answer, type AgentCommand, secondsOf } from './request.ts';
import { FLOW_SECONDS, performFlow, performOne } from './perform.ts';
import type { AppOwner } from './app-owner.ts';
import { saveSteps } from './save.ts';
import { intentOf, selectorOf, STEP_VERBS } from './verbs.ts';
import { wordsOf } from './words.ts';

// prettier-ignore
const OTHER_VERBS = [
  'list', 'start', 'status', 'stop', 'info', 'apps', 'install', 'launch', 'terminate', 'look', 'find',
  'screenshot', 'save',
];
const CHECKS = ['assert', 'wait'];

const ok = (text: string, details?: object): Answer => ({ status: 'ok', text, details });

/** One agent's session with one app. Its caller gives it one order at a time. */
export class AgentSession {
  readonly appOwner: AppOwner;
  /** From the first use of the app until `stop`. */
  isOpen = false;
  #pilot: Pilot | undefined;
  /** An input may or may not have arrived, and the screen has not been read since. */
  #isUncertain = false;
  #lastRef = 0;

  constructor(appOwner: AppOwner) {
    this.appOwner = appOwner;
  }

  get pilot(): Pilot | undefined {
    return this.#pilot?.session.ended ? undefined : this.#pilot;
  }

  /** Throws at unusable input. Nothing that it says holds a secret. */
  async handle(order: AgentCommand, signal: AbortSignal): Promise<Answer> {
    const masker = (): AppOwner['masker'] => this.#pilot?.session.masker ?? this.appOwner.masker;
    try {
      const answer = await (order.command === 'flow'
        ? this.#flow(order, signal)
        : this.#verb(order, signal));
      return {
        ...answer,
        text: masker().text(answer.text),
        details: answer.details && masker().data(answer.details),
      };
    } catch (error) {
      const text = masker().text(explainError(error));
      if (error instanceof StaleRef) return { status: 'failed', text: `failed: ${text}` };
      if (error !== this.#pilot?.session.ended) throw new UserError(text);
      return {
        status: 'failed',
        text: `failed: ${text}\nThe app is gone. \`launch\` starts it again.`,
      };
    }
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await this.#endApp().finally(() => this.appOwner.close());
  }

  async #verb(order: AgentCommand, signal: AbortSignal): Promise<Answer> {
    const [verb = '', ...words] = order.words;
    const { appOwner } = this;
    const argument = (name: string): string => {
      if (words.length === 0) throw new UserError(`It is written: ${verb} ${name}`);
      return words.join(' ');
    };
    if (STEP_VERBS.includes(verb)) return this.#step(order, signal);
    if (!OTHER_VERBS.includes(verb))
      throw new UserError(
        verb ? unknownName('verb', verb, [...OTHER_VERBS, ...STEP_VERBS]) : 'Name a verb.',
        'reins device --help',
      );
    if (words.length > 0 && !['install', 'find', 'save'].includes(verb))
      throw new UserError(
        `${verb} takes no argument.`,
        verb === 'start' ? '--url or --target' : undefined,
      );
    switch (verb) {
      case 'list':
        return ok(await listDevices());
      case 'apps':
        return ok(await listApps(appOwner.target));
      case 'install':
        return ok(await installApp(appOwner.target, path.resolve(order.cwd, argument('FILE'))));
      case 'status':
        return ok(this.#status(), {
          running: this.pilot !== undefined,
          steps: this.pilot?.steps.length ?? 0,
        });
      case 'stop':
      case 'terminate':
        if (appOwner.session)
          throw new UserError(`The session is ${appOwner.startedBy}'s, and is ended there.`);
        await (verb === 'stop' ? this.close() : this.#endApp());
        return ok('ok');
      case 'save':
        return this.#save(argument('FILE'), order, signal);
      case 'launch':
        await this.#launch(signal);
    }
    if (verb === 'start' && !this.pilot) await this.#endApp();
    const [pilot] = await this.#ready(signal);
    const { session, screen } = pilot;
    const tree = await pilot.read();
    this.#isUncertain = false;
    if (verb === 'info') {
      const [{ width, height }, { capabilities }] = [tree.snapshot.viewport, session.app()];
      return ok(`${this.#status()}\nscreen ${width}x${height}\ncan ${[...capabilities].join(' ')}`);
    }
    if (verb === 'screenshot') {
      const { picture } = await captureScreen(session.app(signal), session.masker);
      const file = path.join(
        appOwner.target.root,
        '.reins',
        'screenshots',
        `${Date.now()}.${picture.format}`,
      );
      await writeWhole(file, picture.data, OWNER_ONLY.file);
      return ok(path.relative(order.cwd, file), { file });
    }
    if (verb === 'find') {
      const found = await this.#find(argument('SEL'), pilot);
      return found.length > 0
        ? ok(screen.list(found).join('\n'))
        : { status: 'failed', text: 'failed: Nothing matches.' };
    }
    const { interactive, full, within: scope } = order.flags;
    const found = scope === undefined ? [undefined] : await this.#find(scope, pilot);
    if (found.length !== 1)
      return {
        status: 'failed',
        text: `failed: --within needs one element, and ${found.length} match.`,
      };
    return ok(screen.look({ interactive, full, within: found[0] }));
  }

  async #find(word: string, pilot: Pilot): Promise<UiElement[]> {
    if (isRef(word)) return [pilot.seenAs(word).element];
    const selector = pilot.session.bindings.bind(selectorOf(word), pilot.session.vars);
    const tree = new ElementTree(
      await pilot.session.app(pilot.signal).snapshot({ css: cssOf([selector]) }),
    );
    pilot.screen.update(tree);
    return findAll(tree, selector);
  }

  async #step({ words, flags }: AgentCommand, signal: AbortSignal): Promise<Answer> {
    const intent = intentOf(words, this.#isDevice, secondsOf(flags));
    const isRead = CHECKS.includes(words[0] ?? '');
    if (this.#isUncertain && !isRead) return UNREAD;
    const [pilot, runtime] = await this.#ready(signal);
    const { status, reason, alerts = [] } = await performOne(intent, pilot, runtime);
    this.#isUncertain = status === 'uncertain';
    const said = alerts.map((message) => `\ndialog ${JSON.stringify(message)}`).join('');
    return this.#withScreen(
      {
        status,
        text: `${status}${reason === null ? '' : `: ${reason}`}${said}`,
        details: { reason },
      },
      false,
    );
  }

  async #flow(order: AgentCommand, signal: AbortSignal): Promise<Answer> {
    const { words: lines, flags, cwd } = order;
    if (lines.length === 0)
      throw new UserError('A flow needs steps.', "reins flow 'tap label=Pay' 'wait label=Paid'");
    const intents = lines.map((line, at) => {
      try {
        return intentOf(wordsOf(line), this.#isDevice);
      } catch (error) {
        throw new UserError(`Step ${at + 1}: ${explainError(error)}\nNo step was run.`);
      }
    });
    const [ref] = intents.flatMap(({ refs }) => refs);
    if (flags.video && ref)
      throw new UserError(
        `--video starts the app again, which would end ${ref}.`,
        '@id or label=Text',
      );
    if (flags.save) requireUnused(path.resolve(cwd, flags.save));
    const seconds = secondsOf(flags) ?? FLOW_SECONDS;
    if (this.#isUncertain) return UNREAD;
    const [pilot, runtime] = await this.#ready(signal);
    const flow = {
      intents,
      seconds,
      video: flags.video ?? false,
      shown: (file: string) => path.relative(cwd, file),
    };
    const ran = await performFlow(flow, pilot, runtime, this.appOwner.history);
    this.#isUncertain = ran.status === 'uncertain';
    const answer = await this.#withScreen(ran, ran.status !== 'ok');
    if (!flags.save || answer.status !== 'ok') return answer;
    const saved = await this.#save(flags.save, order, signal);
    return {
      ...saved,
      text: `${answer.text}\n${saved.text}`,
      details: { ...answer.details, ...saved.details },
    };
  }

  async #withScreen(answer: Answer, isWhole: boolean): Promise<Answer> {
    const { pilot } = this;
    if (answer.status === 'uncertain')
      return {
        ...answer,
        text: `${answer.text}\nThe input is not repeated. Look before you act again.`,
      };
    const screen = await pilot?.settle().then(
      () => (isWhole ? pilot.screen.look() : pilot.screen.delta()),
      (error: unknown) => `The screen cannot be read. ${explainError(error)}`,
    );
    return { ...answer, text: [answer.text, screen].filter(Boolean).join('\n') };
  }

  async #save(typed: string, { flags, cwd }: AgentCommand, signal: AbortSignal): Promise<Answer> {
    const [pilot, file] = [this.#pilot, path.resolve(cwd, typed)];
    requireUnused(file);
    if (!pilot?.steps.length)
      throw new UserError('No step has passed in this session, so there is nothing to save.');
    const runtime = await this.appOwner.runtime(signal);
    // A device runs one app at a time, and the Studio shows one.
    const endsApp = this.#isDevice || this.appOwner.session !== undefined;
    if (endsApp) await this.#endApp();
    const shown = (one: string): string => path.relative(cwd, one);
    const answer = await saveSteps(
      { file, name: flags.name, shown },
      pilot,
      runtime,
      this.appOwner.history,
    );
    return endsApp
      ? { ...answer, text: `${answer.text}\nThe replay has ended this session's steps and refs.` }
      : answer;
  }

  async #ready(signal: AbortSignal): Promise<[Pilot, Runtime]> {
    const { session } = this.appOwner;
    if (session && session !== this.#pilot?.session)
      await this.#board(new Pilot(session, signal, this.#forgetPilot()));
    const pilot = this.#pilot ?? (await this.#launch(signal));
    if (pilot.session.ended) throw pilot.session.ended;
    const runtime = await this.appOwner.runtime(signal);
    pilot.signal = signal;
    pilot.session.bindings = runtime.bindings.with(pilot.secrets.held);
    return [pilot, runtime];
  }

  async #launch(signal: AbortSignal): Promise<Pilot> {
    await this.#endApp();
    this.isOpen = true;
    const session = await openAfter([], await this.appOwner.runtime(signal, true));
    return this.#board(new Pilot(session, signal, this.#lastRef));
  }

  async #board(pilot: Pilot): Promise<Pilot> {
    [this.#pilot, this.#isUncertain] = [pilot, false];
    await pilot.settle(true);
    return pilot;
  }

  /** Gives the number of the last ref, as none is ever used again. */
  #forgetPilot(): number {
    this.#pilot?.release();
    this.#lastRef = this.#pilot?.screen.issued ?? this.#lastRef;
    this.#pilot = undefined;
    return this.#lastRef;
  }

  async #endApp(): Promise<void> {
    const own = this.appOwner.session ? undefined : this.#pilot?.session;
    this.#forgetPilot();
    await own?.close();
  }

  get #isDevice(): boolean {
    return isDevice(this.appOwner.target.platform);
  }

  #status(): string {
    const { target, startedBy, session = this.pilot?.session } = this.appOwner;
    if (!session) return this.isOpen ? 'The app is not running.' : 'No session is open.';
    const info = session.app().device?.info;
    const place = info ? `${target.device.appId} on ${info.name} (${info.id})` : target.url;
    return `${target.name}: ${place}, started by ${startedBy}, ${counted(this.pilot?.steps.length ?? 0, 'step')}`;
  }
}

const UNREAD: Answer = {
  status: 'failed',
  text: 'failed: The last input is uncertain, so nothing was sent. Look first.',
};
