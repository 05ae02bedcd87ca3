import { isDevice } from '../../project/config/device-settings.ts';
import type { Environment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import type { Backend, Picture } from '../../engine/driver.ts';
import { isWrite } from '../../engine/effect/requests.ts';
import { UserError } from '../../base/errors.ts';
import { ElementTree } from '../../language/element/tree.ts';
import type { Masker } from '../../engine/evidence/masking/masker.ts';
import type { SessionSource } from '../../engine/run/plan.ts';
import { Bindings } from '../../engine/session/bindings.ts';
import { Session, type SessionEvent, type SessionOptions } from '../../engine/session/session.ts';
import type { Exchange } from '../../language/steps/requests.ts';
import type { LogEntry } from './calls/state.ts';
import { Frames } from './frames.ts';
import { faultOf, type Store } from './store.ts';
import { AppRuntime } from '../runtime/app-runtime.ts';
import { cutText } from '../../engine/evidence/masking/cut.ts';

const LONGEST_LOG_LINE = 10_000;

/** The app in the mirror: its server, its browser and the session that is shown. */
export class LiveApp {
  readonly frames = new Frames();
  /** The tree of the frozen picture. */
  frozen: ElementTree | undefined;
  /** Requests of this session that may have changed data. */
  readonly changingRequests = new Set<string>();
  /** Whether the browser has a window of its own. */
  isInWindow = false;
  onSession: (session: Session) => void = () => {};
  onExchange: (session: Session, exchange: Exchange) => void = () => {};
  /** The secrets of a project that its environment may lack. */
  secretsIn: (root: string) => Map<string, string> = () => new Map();
  onClosed: () => void = () => {};
  /** Someone has used the app by hand since it was opened. */
  isTouched = false;
  /** Has a run take place in the mirror. */
  readonly sessions = this.sessionsWith(undefined);
  readonly #store: Store;
  readonly #masker: Masker;
  /** The one that is shown. */
  #session: Session | undefined;
  /** By their names in the scenario's `targets`, each with its last picture. */
  readonly #open = new Map<string | undefined, { session: Session; picture?: Picture }>();
  readonly #app = new AppRuntime({ isLasting: true });
  /** The steps that took the app from its start to where it stands, if only steps did. */
  #path: string | undefined;
  #readings = 0;
  #shownReading = 0;

  constructor(store: Store, masker: Masker) {
    this.#store = store;
    this.#masker = masker;
  }

  get session(): Session | undefined {
    return this.#session?.isLaunched && !this.#session.ended ? this.#session : undefined;
  }

  requireSession(): Session {
    if (this.session) return this.session;
    throw (
      this.#session?.ended ?? new UserError('The app is not open.', 'open it in the mirror first')
    );
  }

  /** That of the run's own target, whichever is shown. */
  get own(): Session | undefined {
    return this.#held(undefined);
  }

  requireOwn(): Session {
    if (this.own) return this.own;
    throw new UserError('The app is not open.', 'open it in the mirror first');
  }

  sessionsWith(more: Partial<SessionOptions> | undefined): SessionSource {
    return {
      acquire: (options) => this.openSession({ ...options, ...more }),
      held: (party) => this.#held(party),
      release: async () => {},
    };
  }

  /** The first scenario goes on in the app as it stands. */
  sessionsGoingOn(): SessionSource {
    let standing: Session | undefined = this.requireOwn();
    return {
      ...this.sessions,
      acquire: async (options) => {
        const taken = standing && Object.assign(standing, { bindings: options.bindings });
        standing = undefined;
        return taken ?? this.openSession(options);
      },
    };
  }

  /** Shows the session of that entry of `targets`, or with undefined, the run's own. */
  async show(party: string | undefined): Promise<void> {
    const { session, picture } = this.#open.get(party) ?? {};
    if (!session || session === this.#session) return;
    [this.#session, this.frozen] = [session, undefined];
    this.frames.push(picture);
    this.frames.hold(undefined);
    if (session.ended) this.#store.set({ app: { status: 'lost', fault: faultOf(session.ended) } });
    await this.#readAddress(session);
  }

  async closeParty(party: string): Promise<void> {
    const { session } = this.#open.get(party) ?? {};
    this.#open.delete(party);
    if (session === this.#session) await this.show(undefined);
    await session?.close();
  }

  startSibling(target: Target, environment: Environment, signal: AbortSignal): Promise<Backend> {
    const mirrored = { ...target, browser: { ...target.browser, headless: true } };
    return this.#app.startSibling(mirrored, environment, signal);
  }

  #held(party: string | undefined): Session | undefined {
    const { session } = this.#open.get(party) ?? {};
    return session?.isLaunched && !session.ended ? session : undefined;
  }

  /** The app has had input that no step of a run sent. */
  touch(): void {
    [this.#path, this.isTouched] = [undefined, true];
  }

  nameOfRequest(method: string, url: string): string {
    return this.#masker.text(`${method} ${url.replace(/[?#].*/, '')}`);
  }

  standsAfter(steps: unknown[]): boolean {
    return this.own !== undefined && this.#path === JSON.stringify(steps);
  }

  notePath(steps: unknown[] | undefined): void {
    this.#path = steps && JSON.stringify(steps);
  }

  /** Starts the target's server and browser, unless they are running with the same settings. */
  async prepare(
    target: Target,
    environment: Environment,
    signal: AbortSignal,
    inWindow = false,
  ): Promise<Backend> {
    await this.closeSession();
    const activity = isDevice(target.platform)
      ? 'Connecting to the device. The first time can take minutes'
      : 'Starting the browser';
    this.#starting(target.server ? `Starting the app: ${target.server.cmd}` : activity);
    const bindings = new Bindings(target, environment).with(this.secretsIn(target.root));
    await this.#app.startServer(target, environment, signal, bindings);

    this.#starting(activity);
    this.isInWindow = inWindow;
    // The config's own choice is for the CLI.
    const mirrored = { ...target, browser: { ...target.browser, headless: !inWindow } };
    const [backend] = await this.#app.choose(mirrored);
    await backend.start({ comparesPixels: true });
    signal.throwIfAborted();
    return backend;
  }

  hasStaleServer(target: Target): Promise<boolean> {
    return this.#app.hasStaleServer(target);
  }

  get backend(): Backend | undefined {
    return this.#app.backends[0];
  }

  get reusedServer(): string | undefined {
    return this.#app.reusedServer;
  }

  /** A fresh session in the mirror, not yet launched. */
  async openSession(options: SessionOptions): Promise<Session> {
    const party = options.party?.name;
    await (party === undefined ? this.closeSession() : this.closeParty(party));
    this.#starting(`Opening ${options.target.url || options.target.device.appId}`);
    if (party === undefined) this.#store.emit({ type: 'logCleared' });
    // A baseline may be taken at any moment, and must be drawn by the browser that will compare it.
    const session = await Session.open({ ...options, comparesPixels: true });
    this.#session = session;
    this.#open.set(party, { session });
    session.listen((event) => {
      if (session === this.#open.get(party)?.session) this.#follow(session, event);
    });
    this.onSession(session);
    return session;
  }

  async freeze(isFrozen: boolean): Promise<void> {
    const app = isFrozen ? this.requireSession().app() : undefined;
    const [snapshot, picture] = await Promise.all([app?.snapshot(), app?.screenshot([])]);
    this.frozen = snapshot && new ElementTree(snapshot);
    this.frames.hold(picture);
    const view = this.#store.state.app;
    if (view.status === 'live') this.#store.set({ app: { ...view, frozen: isFrozen } });
  }

  async fail(error: unknown): Promise<void> {
    await this.closeSession();
    this.#store.set({ app: { status: 'failed', fault: faultOf(error) } });
  }

  async closeSession(): Promise<void> {
    const sessions = [...this.#open.values()].map(({ session }) => session);
    [this.#session, this.#path, this.frozen] = [undefined, undefined, undefined];
    this.isTouched = false;
    this.#open.clear();
    this.onClosed();
    this.changingRequests.clear();
    this.frames.push(undefined);
    this.frames.hold(undefined);
    this.#store.set({ app: { status: 'closed' } });
    await Promise.all(sessions.map((session) => session.close()));
  }

  async close(): Promise<void> {
    await this.closeSession();
    await this.#app.close();
  }

  #starting(activity: string): void {
    this.#store.set({ app: { status: 'starting', activity } });
  }

  #follow(session: Session, event: SessionEvent): void {
    const [store, mask, at] = [this.#store, this.#masker.text, Date.now()];
    const log = (entry: LogEntry): void => store.emit({ type: 'log', entry });
    switch (event.type) {
      case 'launched':
        return void this.#startMirror(session);
      case 'navigated':
      case 'tabOpened':
      case 'tabClosed':
        return void this.#readAddress(session);
      case 'tookTurn':
        return void this.show(session.party);
      case 'lost':
        if (session !== this.#session) return;
        this.frozen = undefined;
        return store.set({ app: { status: 'lost', fault: faultOf(event.error) } });
      case 'warning':
        store.inform(mask(event.text));
        return log({ kind: 'console', at, level: 'warning', text: mask(event.text) });
      case 'console':
        return log({
          kind: 'console',
          at,
          level: event.level,
          text: cutText(mask(event.text), LONGEST_LOG_LINE),
        });
      case 'request': {
        const { method, url, status, durationMs } = event;
        return log({ kind: 'request', at, method, url: mask(url), status, durationMs });
      }
      case 'exchanged':
        return this.onExchange(session, event.exchange);
      case 'ranCode':
        return void this.changingRequests.add(event.title);
      case 'requestSent':
        if (isWrite(event.method))
          this.changingRequests.add(this.nameOfRequest(event.method, event.url));
    }
  }

  async #startMirror(session: Session): Promise<void> {
    const streaming = session.app().frames((picture) => {
      const open = this.#open.get(session.party);
      if (open?.session === session) open.picture = picture;
      if (session !== this.#session) return;
      this.frames.push(picture);
      // A sharp picture comes once the page is still, by when it has set its title.
      if (picture.format === 'png' && !session.app().device) void this.#readAddress(session);
    });
    const logging = session.app().device?.followLog('app');
    await Promise.all([streaming, logging, this.#readAddress(session)]).catch((error: unknown) => {
      if (!session.ended) this.#store.report(error);
    });
  }

  async #readAddress(session: Session): Promise<void> {
    if (session !== this.session) return;
    // A page that does not answer now is read again when it next moves.
    const [app, reading] = [session.app(), ++this.#readings];
    const [page, tabs = []] = await Promise.all([
      // The screen of an app that has crashed is still there to be shown.
      app.snapshot(app.device ? undefined : { only: [] }),
      app.capabilities.has('tabs') ? app.tabs() : [],
    ]).catch(() => []);
    const isOutdated = reading < this.#shownReading;
    if (!page || isOutdated || session !== this.session) return;
    this.#shownReading = reading;
    const { url = '', title = '', viewport } = page;
    this.#store.set({
      app: {
        status: 'live',
        url,
        title,
        viewport,
        tabs,
        device: app.device?.info,
        frozen: this.frozen !== undefined,
        party: session.party,
      },
    });
  }

  /** Resolves once the state shows the launched app. */
  async shown(): Promise<void> {
    await this.#readAddress(this.requireSession());
  }
}
