import { UserError } from '../base/errors.ts';
import type { Target } from './target.ts';
import { SETTINGS_GROUPS } from './added-settings.ts';

const PORTS: Record<string, string> = {
  http: '80',
  https: '443',
  mqtt: '1883',
  mqtts: '8883',
  ws: '80',
  wss: '443',
};
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function isLoopback(hostname: string): boolean {
  return LOOPBACK.test(hostname);
}

/** Who chose the address: a person, or a program such as a planner, a plugin or a recording. */
export type Author = 'person' | 'program';

function placeOf({ hostname, port, protocol }: URL): string {
  return `${hostname.toLowerCase()}:${port || PORTS[protocol.slice(0, -1)]}`;
}

/** Where Reins may connect for a scenario. */
export class HostPolicy {
  readonly #entries: Set<string>;

  constructor(target: Target, author: Author) {
    const { hosts, url, mailbox } = target;
    const listed = hosts.map((host) => host.toLowerCase());
    const own = [url, mailbox?.url, ...SETTINGS_GROUPS.flatMap((group) => group.addresses(target))]
      // A password that is still a token would spoil the address.
      .flatMap((address) => URL.parse(address?.replace(/\/\/[^/]*@/, '//') ?? '') ?? [])
      .map(placeOf);
    const usual = author === 'person' ? 'any' : 'local';
    this.#entries = new Set(
      listed.join() === 'local' ? listed : [...own, ...(listed.length > 0 ? listed : [usual])],
    );
  }

  /** `ifLoopback`: only once its name proves to stand for this machine. */
  verdictOn(url: URL): 'allowed' | 'ifLoopback' | 'refused' {
    const names = ['any', placeOf(url), url.hostname.toLowerCase()];
    if (names.some((name) => this.#entries.has(name))) return 'allowed';
    if (!this.#entries.has('local')) return 'refused';
    if (/^[\d.]+$|^\[/.test(url.hostname))
      return LOOPBACK.test(url.hostname) ? 'allowed' : 'refused';
    return 'ifLoopback';
  }
}

/** Why a team's worker refuses a step that runs code, if it does. */
export function commandRefusal({ guest }: Target, action: string): UserError | undefined {
  if (guest?.mayRunCommands !== false) return undefined;
  return new UserError(
    `${/^[aeiou]/.test(action) ? 'An' : 'A'} \`${action}\` step runs a program, which this worker does not allow.`,
    'a project from Git, and `reins worker --allow-commands`',
  );
}

export function outsidePolicy(url: URL): UserError {
  return new UserError(
    `${url.host} is outside the target's host policy, so nothing was sent there.`,
    `add ${url.host} to \`hosts\` in the config`,
  );
}
