import type { Broker } from '../../../../resources/library/plugin.d.ts';
import type { AppAccess } from '../../../engine/session/app-access.ts';

const CONNECT_LIMIT_MS = 10_000;

export const mqttWith = (access: AppAccess): Broker => ({
  protocols: ['mqtt', 'mqtts', 'ws', 'wss'],
  async connect(url) {
    const { connectAsync } = await import('mqtt');
    const address = new URL(url);
    const [tls, authorization] = [access.tlsFor(address), access.authorizationFor(address)];
    const headers = { ...(authorization && { authorization }), ...access.headersFor(address) };
    const through = { rejectUnauthorized: tls.rejectUnauthorized, wsOptions: { ...tls, headers } };
    // After a silent reconnection, a message that was lost meanwhile would look like one never sent.
    const client = await connectAsync(
      url,
      { ...through, reconnectPeriod: 0, connectTimeout: CONNECT_LIMIT_MS },
      false,
    );
    client.on('error', () => undefined);
    return {
      async subscribe(filter, onMessage) {
        client.on(
          'message',
          (topic, payload, { retain }) => retain || onMessage(topic, payload.toString()),
        );
        await client.subscribeAsync(filter, { qos: 1 });
      },
      publish: async (topic, payload) =>
        void (await client.publishAsync(topic, payload, { qos: 1 })),
      close: () => client.endAsync(true),
    };
  },
});
