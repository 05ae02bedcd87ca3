// The sessions of one exported test, in the browser that Playwright Test has started.
import path from 'node:path';
import { UserError } from '../../../base/errors.ts';
import { WebBackend } from '../../../drivers/web/browser-backend.ts';
import type { BrowserDriver } from '../../../drivers/web/browser-driver.ts';
import type { Backend } from '../../../engine/driver.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import { launchSignedIn, type SignIns } from '../../../engine/run/sign-in.ts';
import { Bindings } from '../../../engine/session/bindings.ts';
import { Session } from '../../../engine/session/session.ts';
import type { Target } from '../../../project/target.ts';
import type { Host, Person, Start } from './host.ts';
import { asWritten } from './literals.ts';
import { targetOf } from './settings.ts';

/** Both last as long as Playwright's worker. */
const signIns: SignIns = new Map();
const backends = new WeakMap<object, Map<string, WebBackend>>();

export interface Seat {
  session: Session;
  driver: BrowserDriver;
  /** It is on the test's own app. */
  isAtHome: boolean;
}

export interface PeopleParts {
  host: Host;
  start: Start;
  masker: Masker;
  signal: AbortSignal;
  signIn(wanted: NonNullable<Person['signIn']>, name: string | undefined): Promise<void>;
}

export class People {
  /** By their names in `targets`. The test's own has none, and comes first. */
  readonly seats = new Map<string | undefined, Seat>();
  readonly #parts: PeopleParts;
  #current: Seat | undefined;

  constructor(parts: PeopleParts) {
    this.#parts = parts;
  }

  /** Opens that person's session at their first step. */
  async turnOf(name: string | undefined): Promise<Seat> {
    const [earlier, open] = [this.#current, this.seats.get(name)];
    if (open && open === earlier) return open;
    // The next must be able to see what the last has sent.
    await earlier?.session.awaitQuiet('judge', this.#parts.signal);
    if (!open) await this.#signedIn(name);
    return (this.#current = this.seats.get(name) as Seat);
  }

  #personOf(name: string | undefined): Person {
    const { start } = this.#parts;
    return name === undefined ? start : (start.targets?.[name] ?? {});
  }

  #targetOf({ url, settings = {} }: Person): Target {
    const { host, start } = this.#parts;
    if (url) return targetOf(url, settings);
    if (!host.baseURL) throw new UserError("Set APP_URL to the app's address.");
    return targetOf(host.baseURL, host.settings, start.settings ?? {});
  }

  async #signedIn(name: string | undefined): Promise<void> {
    const { host, signal } = this.#parts;
    const { signIn } = this.#personOf(name);
    const at = { file: host.settings.source ?? '', line: 1, column: 1 };
    const use = asWritten({ component: `${at.file} ${signIn?.steps.name}`, with: signIn?.with });
    await launchSignedIn(
      signIn && { ...use, stay: signIn.stay, validWhen: asWritten(signIn.validWhen) },
      [{ value: { use }, at, lastLine: 1 }],
      {
        launch: (signedIn) => this.#launch(name, signedIn),
        run: async () => signIn && this.#parts.signIn(signIn, name),
        signIns,
        place: this.#targetOf(this.#personOf(name)).url,
        manualSignIn: () => undefined,
        signal,
      },
    );
  }

  async #launch(name: string | undefined, signedIn: string | undefined): Promise<Session> {
    const { host, start, masker, signal } = this.#parts;
    const { notes = [], targets = {} } = start;
    await this.seats.get(name)?.session.close();
    const person = this.#personOf(name);
    const [target, own] = [this.#targetOf(person), this.seats.get(undefined)?.session];
    const others = Object.entries(targets).map(([other, one]): [string, Target] => [
      other,
      this.#targetOf(one),
    ]);
    const [web, isAtHome] = [this.#backendFor(target, person), person.url === undefined];
    let driver: BrowserDriver | undefined;
    const open: Backend['open'] = async (...given) => (driver = await web.open(...given));
    const session = await Session.open({
      target,
      backend: { open },
      bindings: new Bindings(this.#targetOf(start), process.env).also(others),
      masker,
      party: name !== undefined && own ? { name, beside: own } : undefined,
      mocks: isAtHome ? asWritten(start.mocks) : [],
      clock: start.clock,
      signedIn,
      judgesBody: () => notes.includes('bodies'),
    });
    session.scenarioFile = path.resolve(host.settings.source ?? 'flow.yaml');
    this.#current = { session, driver: driver as BrowserDriver, isAtHome };
    this.seats.set(name, this.#current);
    await this.#current.driver.followOutsideInput(
      () => session.isRunning,
      (press) => session.noteOutsideInput(press),
    );
    await session.launch(signal);
    if (notes.includes('firstScreen')) await session.measureLaunch(signal);
    return session;
  }

  #backendFor(target: Target, { url }: Person): WebBackend {
    const { host, start } = this.#parts;
    const { browser, browserName } = host;
    const followsConfig = !url && !host.settings.browser && !start.settings?.browser;
    const known = backends.get(browser) ?? new Map<string, WebBackend>();
    const key = JSON.stringify([target.url, target.access, followsConfig]);
    const backend =
      known.get(key) ?? new WebBackend(target, browserName, { browser, followsConfig });
    backends.set(browser, known.set(key, backend));
    return backend;
  }
}
