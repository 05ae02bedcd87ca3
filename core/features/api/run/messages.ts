import type { Connection } from '../../../../resources/library/plugin.d.ts';
import { AppAccess } from '../../../engine/session/app-access.ts';
import { HostPolicy } from '../../../project/host-policy.ts';
import { messageBreaches } from '../contract/asyncapi.ts';
import { vet } from '../../../engine/session/send-request.ts';
import type { PluginHost } from '../../../services/plugins/plugin-context.ts';
import { pluginsOf } from '../../../services/plugins/plugins.ts';
import { messageOf, UserError } from '../../../base/errors.ts';
import type { MessageArgs, PublishArgs } from '../steps/fields.ts';
import { compareCount, hasUpperBound } from '../../../language/steps/assertions/compare.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import { Progress } from '../../../language/steps/waiting/progress.ts';
import { interpolate } from '../../../language/steps/schema/tokens.ts';
import type { Call } from './call.ts';
import type { AddOnOwner } from '../../../engine/session/add-ons.ts';
import { boundOf, objectionsTo, shown } from './checks.ts';
import { mqttWith } from './mqtt.ts';
import type { Sender } from './requests.ts';

const SILENCE_S = 0.5;
const OTHERS_LISTED = 5;
const BROKER_LIMIT_S = 15;
const UNBOUND = '\0';

export interface Received {
  topic: string;
  payload: string;
  /** Epoch seconds. */
  at: number;
}

interface Subscription {
  received: Received[];
  /** The scenario's own, which the broker has yet to hand back. */
  own: string[];
}

/** Whether the filter takes the topic, or every topic of another filter. */
function covers(filter: string, topic: string): boolean {
  const [wanted, levels] = [filter.split('/'), topic.split('/')];
  const fits = (level: string, at: number): boolean =>
    level === levels[at] || (level === '+' && (levels[at] ?? '#') !== '#');
  return wanted.at(-1) === '#'
    ? wanted.slice(0, -1).every(fits)
    : wanted.length === levels.length && wanted.every(fits);
}

/** It is closed with the host. */
export async function connectBroker(
  { target, bindings, masker }: Sender,
  host: PluginHost,
  signal: AbortSignal,
): Promise<Connection> {
  if (!target.api.broker)
    throw new UserError('The target has no broker.', 'api.broker in the config');
  const url = URL.parse(bindings.bind(target.api.broker));
  if (!url?.host)
    throw new UserError('api.broker is not an address.', 'one such as mqtt://localhost:1883');
  masker.learn(url.password);
  const brokers = [
    ...(await pluginsOf(target)).flatMap(({ broker }) => broker ?? []),
    mqttWith(new AppAccess(target, bindings)),
  ];
  const protocol = url.protocol.slice(0, -1);
  const broker = brokers.find(({ protocols }) => protocols.includes(protocol));
  if (!broker)
    throw new UserError(
      unknownName(
        'kind of broker',
        protocol,
        brokers.flatMap((one) => one.protocols),
      ),
      'a plugin with a `broker`',
    );
  const { host: name } = url;
  const lookup = await vet(
    url,
    new HostPolicy({ ...target, api: { ...target.api, broker: url.href } }, 'person'),
  );
  lookup?.(
    url.hostname,
    {},
    (_error, address) => (url.hostname = (address as string).replace(/.*:.*/, '[$&]')),
  );
  const context = host.context(signal);
  const connection = await broker.connect(url.href, context).catch((error: unknown) => {
    const reason = messageOf(error) || (error as { code?: string }).code;
    throw new UserError(
      `The broker at ${name} cannot be used: ${reason}.`,
      'start it, or check api.broker in the config',
    );
  });
  context.defer(() => connection.close());
  return connection;
}

/** What comes from the broker. Each filter has a connection of its own, so no message counts twice. */
export class Messages {
  readonly #owner: AddOnOwner;
  readonly #host: PluginHost;
  readonly #subscriptions = new Map<string, Subscription>();
  #publisher: Connection | undefined;

  constructor(owner: AddOnOwner, host: PluginHost) {
    this.#owner = owner;
    this.#host = host;
  }

  get received(): Received[] {
    return [...this.#subscriptions.values()]
      .flatMap(({ received }) => received)
      .sort((a, b) => a.at - b.at);
  }

  /** Takes topics as they are written. A level with a variable in it stands for any. */
  async listen(topics: string[], signal: AbortSignal): Promise<void> {
    const { bindings } = this.#owner;
    for (const topic of topics) {
      const levels = interpolate(topic, (token) =>
        token.namespace === 'vars' ? UNBOUND : bindings.valueOf(token),
      ).split('/');
      await this.#subscriptionFor(
        levels.map((level) => (level.includes(UNBOUND) ? '+' : level)).join('/'),
        signal,
      );
    }
  }

  async publish(
    { topic, json, body = JSON.stringify(json) }: PublishArgs,
    signal: AbortSignal,
  ): Promise<void> {
    const breaches = await messageBreaches(topic, body, this.#owner.target);
    if (breaches.length > 0)
      throw new UserError(
        `The message breaks the contract, and was not sent: ${breaches.join('; ')}.`,
      );
    const publisher = (this.#publisher ??= await connectBroker(this.#owner, this.#host, signal));
    for (const [filter, { own }] of this.#subscriptions)
      if (covers(filter, topic)) own.push(`${topic}\0${body}`);
    await inTime(() => publisher.publish(topic, body), signal);
  }

  async judge(
    { topic, check, save, count = { atLeast: 1 } }: MessageArgs,
    call: Call,
  ): Promise<string | undefined> {
    const { progress, screen, services } = call.context;
    const { received } = await this.#subscriptionFor(topic, progress.signal);
    // A broker never says that no more will come, so the topic has to stay silent for a while.
    for (let heard = -1; hasUpperBound(boundOf(count)) && heard < received.length;) {
      heard = received.length;
      await progress.sleep(Math.min(SILENCE_S, progress.timeout));
      if (progress.expired) break;
    }
    const [matches, others] = [[] as Received[], [] as string[]];
    for (const one of [...received]) {
      const [objection] = covers(topic, one.topic)
        ? await objectionsTo(check, { body: one.payload }, screen.conceal, services)
        : [shown(one.payload, screen.conceal)];
      if (objection === undefined) matches.push(one);
      else others.push(`\n  ${one.topic}: ${objection}`);
    }
    for (const one of matches) {
      const breaches = await messageBreaches(one.topic, one.payload, this.#owner.target);
      if (breaches.length > 0)
        throw new UserError(
          `The message on ${one.topic} breaks the contract: ${breaches.join('; ')}.`,
        );
    }
    const objection = compareCount(matches.length, boundOf(count));
    if (objection)
      return `${objection} on ${topic}${others.length > 0 ? '\nOther messages:' : ''}${others.slice(-OTHERS_LISTED).join('')}`;
    const newest = matches.at(-1);
    return newest && call.save(save, newest.payload)[0];
  }

  async #subscriptionFor(filter: string, signal: AbortSignal): Promise<Subscription> {
    const [, known] = [...this.#subscriptions].find(([other]) => covers(other, filter)) ?? [];
    if (known) return known;
    const subscription: Subscription = { received: [], own: [] };
    const connection = await connectBroker(this.#owner, this.#host, signal);
    const onMessage = (topic: string, payload: string): void => {
      const at = subscription.own.indexOf(`${topic}\0${payload}`);
      if (at >= 0) subscription.own.splice(at, 1);
      else subscription.received.push({ topic, payload, at: Date.now() / 1000 });
    };
    await inTime(() => connection.subscribe(filter, onMessage), signal);
    this.#subscriptions.set(filter, subscription);
    return subscription;
  }
}

function inTime(work: () => Promise<void>, signal: AbortSignal): Promise<void> {
  return new Progress(0, signal).call(work, BROKER_LIMIT_S).catch((error: unknown) => {
    signal.throwIfAborted();
    throw new UserError(
      `The broker did not acknowledge it. ${messageOf(error).replace('The app', 'It')}`,
    );
  });
}
