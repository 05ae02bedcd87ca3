import Slider from 'rc-slider';
import 'rc-slider/assets/index.css';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  let range = [20, 50];
  createRoot(root).render(
    <div style={{ padding: 30 }}>
      <Slider
        range
        step={5}
        marks={{ 0: '$0', 25: '$25', 75: '$75', 100: '$100' }}
        defaultValue={range}
        onChange={(value) => (range = value)}
      />
    </div>,
  );
  return () => range;
}

export const interactions = {
  'drag both handles': {
    async script({ drag }) {
      await drag('.rc-slider-handle-2', { css: '.rc-slider', at: [0.85, 0.5] });
      await drag('.rc-slider-handle-1', { css: '.rc-slider', at: [0.4, 0.5], by: [0, 12] });
    },
    expected: [40, 85],
  },
  'click a mark and nudge a handle': {
    async script({ click, press }) {
      await click({ css: '.rc-slider-mark-text', text: '$75' });
      await click('.rc-slider-handle-1');
      await press('ArrowLeft', 'ArrowLeft');
    },
    expected: [10, 75],
  },
};
