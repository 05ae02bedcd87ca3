import 'vanilla-colorful/hsv-color-picker.js';

export function mount(root) {
  root.innerHTML = '<hsv-color-picker style="width: 360px; height: 300px"></hsv-color-picker>';
  const picker = root.firstElementChild;
  picker.color = { h: 30, s: 20, v: 80 };
  return () => picker.color;
}

export const interactions = {
  'drag across the shades': {
    script: ({ drag }) =>
      drag('[part=saturation-pointer]', { css: '[part=saturation]', at: [0.75, 0.6] }),
    expected: { h: 30, s: 75, v: 40 },
    tolerance: 3,
  },
  'click a hue and a shade': {
    async script({ click }) {
      await click({ css: '[part=hue]', at: [0.6, 0.5] });
      await click({ css: '[part=saturation]', at: [0.85, 0.3] });
    },
    expected: { h: 216, s: 85, v: 70 },
    tolerance: 3,
  },
};
