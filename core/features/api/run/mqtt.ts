import type { Broker } from '../../../../resources/library/plugin.d.ts';

const CONNECT_LIMIT_MS = 10_000;

export const mqtt: Broker = {
  protocols: ['mqtt', 'mqtts', 'ws', 'wss'],
  async connect(url) {
    const { connectAsync } = await import('mqtt');
    // After a silent reconnection, a message that was lost meanwhile would look like one never sent.
    const client = await connectAsync(
      url,
      { reconnectPeriod: 0, connectTimeout: CONNECT_LIMIT_MS },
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
};
