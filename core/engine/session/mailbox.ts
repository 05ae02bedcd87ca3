import { openStep, type Step } from '../../language/steps/step.ts';
import { requireAddress } from '../../project/config/address.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { isMap } from '../../language/steps/schema/fields.ts';
import { parseExactJson, valueAt } from '../../language/steps/schema/json.ts';
import type { Mail } from '../../language/steps/services.ts';
import type { Bindings } from './bindings.ts';

const FIELDS = ['id', 'to', 'subject', 'body', 'receivedAt'] as const;

interface Owner {
  target: Target;
  bindings: Bindings;
}

/** The target's mailbox, which tells new mail from what was there before. */
export class Mailbox {
  readonly #owner: Owner;
  #seen: Set<string> | undefined;

  /** The settings are asked for at each read, as they may hold secrets. */
  constructor(owner: Owner) {
    this.#owner = owner;
  }

  /** What is there now is not new. */
  async markSeen(signal: AbortSignal): Promise<void> {
    this.#seen = undefined;
    this.#seen = new Set((await this.#read(signal)).map(({ id }) => id));
  }

  take({ id }: Mail): void {
    this.#seen?.add(id);
  }

  async newMail(signal: AbortSignal): Promise<Mail[]> {
    const mail = await this.#read(signal);
    const seen = (this.#seen ??= new Set(mail.map(({ id }) => id)));
    return mail.filter(({ id }) => !seen.has(id));
  }

  async #read(signal: AbortSignal): Promise<Mail[]> {
    const { bindings, target: written } = this.#owner;
    const target = { ...written, mailbox: bindings.bind(written.mailbox) };
    const settings = target.mailbox;
    if (!settings)
      throw new UserError('The target has no mailbox.', 'services.mailbox in the config');
    const { url, headers, messages, fields } = settings;
    const { send, mergeHeaders } = await import('./send-request.ts');
    const request = {
      method: 'GET',
      url: new URL(requireAddress(url)),
      headers: mergeHeaders(headers),
    };
    const { status, responseBody: body } = await send(
      request,
      { target, author: 'person', bindings },
      signal,
    );
    if (status >= 400)
      throw new UserError(
        `The mailbox answered with status ${status}.`,
        'check services.mailbox in the config',
      );
    const list = valueAt(parseExactJson(body), messages);
    if (!Array.isArray(list)) {
      throw new UserError(
        `The mailbox's reply has no JSON list${messages && ` at ${messages}`}.`,
        'services.mailbox.messages in the config',
      );
    }
    return list.filter(isMap).map((entry) => {
      const texts = FIELDS.map((name) => {
        const value = entry[fields[name] ?? name];
        return [name, typeof value === 'string' ? value : ''];
      });
      const mail = Object.fromEntries(texts) as Record<(typeof FIELDS)[number], string>;
      return { ...mail, id: mail.id || JSON.stringify([mail, entry[fields.id ?? 'id']]) };
    });
  }
}

export function maySendMail(step: Step): boolean {
  const staysInRunner = step.sleep ?? step.generate ?? step.totp ?? step.parseJson;
  return !staysInRunner && !openStep(step).definition.isCheck;
}
