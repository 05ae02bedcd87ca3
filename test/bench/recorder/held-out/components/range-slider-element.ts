import 'range-slider-element';
import 'range-slider-element/style.css';

export function mount(root) {
  root.innerHTML = `<p>Balance</p>
    <range-slider aria-label="Balance" step="5" value="50" style="width: 500px"></range-slider>
    <p>Volume</p>
    <range-slider aria-label="Volume" orientation="vertical" max="10" value="2" style="height: 240px"></range-slider>`;
  return () => [...root.querySelectorAll('range-slider')].map(({ value }) => Number(value));
}

export const interactions = {
  'click the track': {
    script: ({ click }) => click({ css: 'range-slider', at: [0.8, 0.5] }),
    expected: [80, 2],
  },
  'drag the upright thumb': {
    script: ({ drag }) => drag({ css: '[data-thumb]', nth: 1 }, { css: 'range-slider', nth: 1 }),
    expected: [50, 5],
  },
};
