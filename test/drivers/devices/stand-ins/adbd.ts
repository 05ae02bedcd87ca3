// A device's side of adb's wire protocol, to which the real adb server connects.
import { createServer } from 'node:net';
import { Duplex } from 'node:stream';

const MOST_DATA = 1_048_576;

/** `open(service, stream)` says whether it serves that. `state` is `device`, `unauthorized` or `offline`. */
export function adbd({ model, state, open }) {
  const sockets = new Set();
  let openOnHost;
  const server = createServer((socket) => {
    const streams = new Map();
    let [held, lastId] = [Buffer.alloc(0), 0];
    sockets.add(socket.setNoDelay(true).on('error', () => {}));
    socket.on('close', () => [...streams.values()].forEach((stream) => stream.destroy()));

    const send = (command, first, second, data = Buffer.alloc(0)) => {
      const header = Buffer.alloc(24);
      header.write(command, 'latin1');
      [first, second, data.length, 0, ~header.readUInt32LE(0)].forEach((word, at) =>
        header.writeUInt32LE(word >>> 0, 4 + at * 4),
      );
      socket.write(Buffer.concat([header, data]));
    };

    const newStream = (remote) => {
      const id = ++lastId;
      const stream = new Duplex({
        read() {},
        // Each packet waits for the OKAY of the one before it.
        write(chunk, _encoding, done) {
          const next = (at) => {
            if (at >= chunk.length) return done();
            stream.onOkay = () => next(at + MOST_DATA);
            send('WRTE', id, stream.remote, chunk.subarray(at, at + MOST_DATA));
          };
          next(0);
        },
        final(done) {
          done();
          stream.destroy();
        },
        destroy(_error, done) {
          if (streams.delete(id) && stream.remote) send('CLSE', id, stream.remote);
          done();
        },
      });
      streams.set(id, stream);
      return Object.assign(stream, { id, remote });
    };

    openOnHost = (service) =>
      new Promise((resolve) => {
        const stream = newStream(undefined);
        stream.onOkay = () => resolve(stream);
        stream.on('close', () => resolve(undefined));
        send('OPEN', stream.id, 0, Buffer.from(`${service}\0`));
      });

    const handle = (command, first, second, data) => {
      const stream = streams.get(second);
      if (command === 'CNXN' || command === 'AUTH') {
        if (state === 'device')
          send(
            'CNXN',
            0x01000001,
            MOST_DATA,
            Buffer.from(`device::ro.product.model=${model};features=shell_v2,cmd`),
          );
        // After its signature the host offers its public key, which nobody accepts.
        else if (state === 'unauthorized' && first !== 3) send('AUTH', 1, 0, Buffer.alloc(20, 7));
      } else if (command === 'OPEN') {
        const opened = newStream(first);
        opened.cork();
        if (open(data.toString().replace(/\0$/, ''), opened)) {
          send('OKAY', opened.id, first);
          opened.uncork();
        } else {
          streams.delete(opened.id);
          send('CLSE', 0, first);
        }
      } else if (command === 'OKAY' && stream) {
        stream.remote = first;
        stream.onOkay?.();
      } else if (command === 'WRTE' && stream) {
        stream.push(data);
        send('OKAY', second, first);
      } else if (command === 'CLSE' && stream) {
        streams.delete(second);
        stream.push(null);
        setImmediate(() => stream.destroy());
      }
    };

    socket.on('data', (chunk) => {
      held = Buffer.concat([held, chunk]);
      while (held.length >= 24 && held.length >= 24 + held.readUInt32LE(12)) {
        const packet = held.subarray(0, 24 + held.readUInt32LE(12));
        held = held.subarray(packet.length);
        handle(
          packet.toString('latin1', 0, 4),
          packet.readUInt32LE(4),
          packet.readUInt32LE(8),
          packet.subarray(24),
        );
      }
    });
  });
  return Object.assign(server, {
    /** As a reverse tunnel does. */
    openOnHost: (service) => openOnHost(service),
    pullCable() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}
