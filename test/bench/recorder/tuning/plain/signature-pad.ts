import SignaturePad from 'signature_pad';

/** A stroke's shape is the box around it, in pixels. */
export function mount(root) {
  root.innerHTML = '<canvas width="600" height="300" style="outline: 1px solid"></canvas>';
  const pad = new SignaturePad(root.firstChild, { throttle: 0, minDistance: 0 });
  const span = (values) => [Math.min(...values), Math.max(...values)].map(Math.round);
  return () =>
    pad.toData().map(({ points }) => ({
      x: span(points.map(({ x }) => x)),
      y: span(points.map(({ y }) => y)),
    }));
}

const points = (...pairs) => pairs.map((by) => ({ css: 'canvas', at: [0, 0], by }));

export const interactions = {
  'draw a curve': {
    script: ({ drag }) =>
      drag(...points([100, 220], [170, 110], [260, 60], [350, 110], [420, 220])),
    expected: [{ x: [100, 420], y: [60, 220] }],
    tolerance: 5,
  },
  'draw a loop and a dot': {
    async script({ drag, click }) {
      await drag(...points([200, 80], [280, 150], [200, 220], [120, 150], [200, 80]));
      await click(...points([450, 240]));
    },
    expected: [
      { x: [120, 280], y: [80, 220] },
      { x: [450, 450], y: [240, 240] },
    ],
    tolerance: 5,
  },
};
