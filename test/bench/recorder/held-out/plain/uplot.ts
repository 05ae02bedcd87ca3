import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';

export function mount(root) {
  const xs = Array.from({ length: 101 }, (_, x) => x);
  const plot = new uPlot(
    {
      width: 760,
      height: 320,
      scales: { x: { time: false } },
      series: [{}, { label: 'Load', stroke: 'red' }, { label: 'Memory', stroke: 'blue' }],
    },
    [xs, xs.map((x) => 50 + 30 * Math.sin(x / 8)), xs.map((x) => x / 2)],
    root,
  );
  return () => ({
    range: [plot.scales.x.min, plot.scales.x.max],
    shown: plot.series
      .slice(1)
      .filter(({ show }) => show)
      .map(({ label }) => label),
  });
}

export const interactions = {
  'drag to zoom': {
    script: ({ drag }) =>
      drag({ css: '.u-over', at: [0.25, 0.4] }, { css: '.u-over', at: [0.6, 0.5] }),
    expected: { range: [25, 60], shown: ['Load', 'Memory'] },
    tolerance: 1,
  },
  'hide a series in the legend': {
    script: ({ click }) => click({ css: '.u-label', text: 'Memory' }),
    expected: { range: [0, 100], shown: ['Load'] },
  },
};
