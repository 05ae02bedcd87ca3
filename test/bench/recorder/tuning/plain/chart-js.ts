import Chart from 'chart.js/auto';

export function mount(root) {
  root.innerHTML = '<canvas></canvas>';
  const clicked = [];
  const chart = new Chart(root.firstChild, {
    type: 'bar',
    data: {
      labels: ['Jan', 'Feb', 'Mar', 'Apr', 'May'],
      datasets: [{ label: 'Sales', data: [12, 19, 14, 17, 15] }],
    },
    options: {
      onClick: (_, bars) => clicked.push(...bars.map(({ index }) => chart.data.labels[index])),
    },
  });
  return () => ({ clicked, isShown: chart.isDatasetVisible(0) });
}

export const interactions = {
  'click a bar': {
    script: ({ click }) => click({ css: 'canvas', at: [0.71, 0.85] }),
    expected: { clicked: ['Apr'], isShown: true },
  },
  'hide a series by its legend': {
    script: ({ click }) => click({ css: 'canvas', at: [0.5, 0], by: [0, 16] }),
    expected: { clicked: [], isShown: false },
  },
};
