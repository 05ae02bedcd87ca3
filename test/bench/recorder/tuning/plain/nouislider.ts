import noUiSlider from 'nouislider';
import 'nouislider/dist/nouislider.css';

export function mount(root) {
  const slider = noUiSlider.create(root, {
    start: [20, 80],
    step: 2,
    connect: true,
    range: { min: 0, max: 100 },
  });
  return () => slider.get(true).map(Math.round);
}

const track = (share) => ({ css: '.noUi-base', at: [share, 0.5] });

export const interactions = {
  'drag the upper handle': {
    script: ({ drag }) => drag('.noUi-handle-upper', track(0.56)),
    expected: [20, 56],
  },
  'click the track, and step with keys': {
    async script({ click, press }) {
      await click(track(0.06));
      await click('.noUi-handle-upper');
      await press('ArrowRight', 'ArrowRight');
    },
    expected: [6, 84],
  },
};
