import { connect } from 'node:net';

const [CONNECT, PUBLISH, DISCONNECT] = [0x10, 0x30, 0xe0];

/** @param {string} text */
const sized = (text) => [0, Buffer.byteLength(text), ...Buffer.from(text)];

/**
 * One byte of length is enough for the shop's messages.
 * @param {number} kind
 * @param {number[]} content
 */
const packet = (kind, content) => Buffer.from([kind, content.length, ...content]);

/**
 * Publishes to the broker that SHOP_BROKER names, if any. It speaks MQTT 3.1.1 itself, so that the shop needs nothing installed.
 * @param {string} topic
 * @param {object} payload
 */
export function announce(topic, payload) {
  const broker = URL.parse(process.env.SHOP_BROKER ?? '');
  if (!broker) return;
  const socket = connect(Number(broker.port || 1883), broker.hostname);
  socket.on('error', ({ message }) => console.error(`${topic} was not announced: ${message}`));
  socket.write(packet(CONNECT, [...sized('MQTT'), 4, 0b10, 0, 0, ...sized('')]));
  socket.once('data', () => {
    socket.write(packet(PUBLISH, [...sized(topic), ...Buffer.from(JSON.stringify(payload))]));
    socket.end(packet(DISCONNECT, []));
  });
}
