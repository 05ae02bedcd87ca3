import type { Target } from '../../../project/target.ts';
import { credentialWord } from '../../../language/element/credential.ts';
import { UserError } from '../../../base/errors.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import type { Session } from '../../../engine/session/session.ts';
import type { SeenElement } from '../../record/index.ts';

/** Android's own prompts lie over an app without taking the user out of it. */
const SYSTEM_PROMPT = /^android$|\.permissioncontroller$|\.packageinstaller$/;
const NAMES_A_PERSON = /USER|MAIL|LOGIN|NAME|PHONE|ACCOUNT/i;

export function isInApp({ url, hosts }: Target, address: URL): boolean {
  const named = [address.host, address.hostname];
  return (
    address.origin === URL.parse(url)?.origin ||
    hosts.some((host) => named.includes(host.toLowerCase()))
  );
}

/** Keeps a model or a crawl inside the app, whatever a page says. */
export class Bounds {
  readonly #session: Session;
  readonly #home: string | undefined;
  #stopListening = (): void => {};
  #stopped: string | undefined;

  private constructor(session: Session, home: string | undefined) {
    this.#session = session;
    this.#home = home;
  }

  static async around(session: Session): Promise<Bounds> {
    const bounds = new Bounds(session, await session.app().device?.foreground());
    await bounds.raise();
    return bounds;
  }

  raise(): Promise<void> {
    const session = this.#session;
    this.#stopListening = session.listen((event) => {
      if (event.type === 'fencedIn') this.#stopped ??= new URL(event.url).host;
    });
    return session.app().fenceIn((url) => isInApp(session.target, url));
  }

  /** Where the last step led, or would have led, if that is out of the app. */
  async breach({ snapshot }: ElementTree): Promise<string | undefined> {
    const { target } = this.#session;
    const front = await this.#session.app().device?.foreground();
    if (front !== undefined)
      return [this.#home, target.device.appId].includes(front) || SYSTEM_PROMPT.test(front)
        ? undefined
        : front;
    const address = URL.parse(snapshot.url ?? '');
    const isAway = address && /^https?:$/.test(address.protocol) && !isInApp(target, address);
    return this.#stopped ?? (isAway ? address.host : undefined);
  }

  /** Throws unless that secret may be typed into that field. */
  requireSafeFor(name: string, { tree, element }: SeenElement): void {
    const { target, masker } = this.#session;
    const isAway =
      target.url && URL.parse(tree.snapshot.url ?? '')?.origin !== new URL(target.url).origin;
    if (
      isAway ||
      tree.ancestorsOf(element).some(({ attributes }) => /^i?frame$/.test(attributes.tag ?? ''))
    )
      throw new UserError(`${name} is typed only into the app's own page.`);
    // Any other field could show the value to someone else, as a comment does.
    const isPublic =
      NAMES_A_PERSON.test(name) && !/PASS|PWD|KEY/i.test(name) && !credentialWord(name);
    if (!isPublic && !masker.hides(element))
      throw new UserError(
        `${name} is typed only into a field for a password or another credential.`,
      );
  }

  async lift(): Promise<void> {
    this.#stopListening();
    if (!this.#session.ended)
      await this.#session
        .app()
        .fenceIn(undefined)
        .catch(() => undefined);
  }
}
