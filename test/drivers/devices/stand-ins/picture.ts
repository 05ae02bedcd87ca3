// A phone's screen as coloured boxes, and the MJPEG stream that both servers make of it.
import { createServer } from 'node:net';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';

const COLOURS = {
  button: [79, 70, 229],
  textbox: [226, 232, 240],
  checkbox: [203, 213, 225],
  heading: [254, 243, 199],
  listitem: [241, 245, 249],
};

export function paint(phone, scale) {
  const [width, height] = [phone.size.width, phone.size.height].map((side) =>
    Math.round(side * scale),
  );
  const data = Buffer.alloc(width * height * 4, 255);
  const fill = (frame, colour, inset) => {
    const [x, y, across, down] = frame.map((value) => Math.round(value * scale));
    const pixel = Buffer.from([...colour, 255]);
    for (let row = Math.max(y + inset, 0); row < Math.min(y + down - inset, height); row++)
      data.fill(
        pixel,
        (row * width + x + inset) * 4,
        (row * width + Math.min(x + across, width) - inset) * 4,
      );
  };
  for (const { node, frame } of phone.boxes()) {
    fill(frame, node.checked ? [22, 163, 74] : (COLOURS[node.role] ?? [200, 200, 200]), 3);
    const [x, y, , down] = frame;
    const length = Math.min(
      `${node.value || node.label || ''}`.length * phone.row * 0.16,
      frame[2] - phone.row,
    );
    fill(
      [x + phone.row / 3, y + Math.min(down, phone.row) * 0.42, length, phone.row * 0.16],
      node.role === 'button' ? [255, 255, 255] : [51, 65, 85],
      0,
    );
  }
  if (phone.keyboard) fill(phone.keyboard, [148, 163, 184], 0);
  return { width, height, data };
}

export function pngOf(phone, scale) {
  return PNG.sync.write(paint(phone, scale), { filterType: 0, deflateLevel: 1 });
}

/** As the real servers do, it speaks HTTP/1.0 by hand once the client has sent a line. */
export function mjpegServer(phone, scale) {
  return createServer((socket) => {
    let [state, frame] = ['', undefined];
    socket.on('error', () => {});
    socket.once('data', () => {
      socket.write(
        'HTTP/1.0 200 OK\r\nConnection: close\r\nContent-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n',
      );
      const send = () => {
        const now = JSON.stringify([phone.size, phone.keyboard, phone.boxes()]);
        if (now !== state) [state, frame] = [now, jpeg.encode(paint(phone, scale / 2), 60).data];
        socket.write(
          `--BoundaryString\r\nContent-type: image/jpg\r\nContent-Length: ${frame.length}\r\n\r\n`,
        );
        socket.write(Buffer.concat([frame, Buffer.from('\r\n\r\n')]));
      };
      const timer = setInterval(send, 100);
      socket.on('close', () => clearInterval(timer));
      send();
    });
  });
}
