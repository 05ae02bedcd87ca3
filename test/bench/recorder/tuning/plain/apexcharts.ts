import ApexCharts from 'apexcharts';

export async function mount(root) {
  root.innerHTML = '<div id="sales"></div><div id="visits"></div>';
  const state = { bar: null, legend: [], weeks: null };
  const sales = new ApexCharts(root.querySelector('#sales'), {
    chart: {
      type: 'bar',
      height: 280,
      events: {
        dataPointSelection: (_event, _chart, { seriesIndex, dataPointIndex }) =>
          (state.bar = [seriesIndex, dataPointIndex]),
        legendClick: (_chart, index) => state.legend.push(index),
      },
    },
    series: [
      { name: 'Online', data: [44, 55, 41, 64] },
      { name: 'Retail', data: [53, 32, 63, 52] },
    ],
    xaxis: { categories: ['Q1', 'Q2', 'Q3', 'Q4'] },
  });
  const visits = new ApexCharts(root.querySelector('#visits'), {
    chart: {
      type: 'line',
      height: 280,
      events: {
        zoomed: (_chart, { xaxis }) => (state.weeks = [xaxis?.min, xaxis?.max].map(Math.round)),
      },
    },
    series: [
      { name: 'Visits', data: Array.from({ length: 21 }, (_, x) => [x, 20 + ((x * 7) % 11)]) },
    ],
    xaxis: { type: 'numeric' },
  });
  await Promise.all([sales.render(), visits.render()]);
  return () => state;
}

const plot = (across) => ({ css: '#visits .apexcharts-grid', at: [across, 0.5] });

export const interactions = {
  'hide a series, and pick a bar': {
    async script({ click }) {
      await click({ css: '.apexcharts-legend-text', text: 'Online' });
      await click({ css: '.apexcharts-bar-area[index="1"][j="2"]', at: [0.5, 0.75] });
    },
    expected: { bar: [1, 2], legend: [0], weeks: null },
  },
  'drag to zoom': {
    script: ({ drag }) => drag(plot(0.25), plot(0.6)),
    expected: { bar: null, legend: [], weeks: [5, 12] },
  },
};
