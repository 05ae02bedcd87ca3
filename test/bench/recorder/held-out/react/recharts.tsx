import { createRoot } from 'react-dom/client';
import { Bar, BarChart, Brush, Tooltip, XAxis, YAxis } from 'recharts';

const SALES = Object.entries({ Jan: 40, Feb: 55, Mar: 30, Apr: 70, May: 65, Jun: 90 }).map(
  ([month, sales]) => ({ month, sales }),
);

export function mount(root) {
  const state = { month: null, range: [0, 5] };
  createRoot(root).render(
    <BarChart width={760} height={360} data={SALES} margin={{ top: 10, right: 50 }}>
      <XAxis dataKey="month" />
      <YAxis />
      <Tooltip />
      <Bar
        dataKey="sales"
        fill="#8884d8"
        onClick={({ payload }) => (state.month = payload.month)}
      />
      <Brush
        dataKey="month"
        travellerWidth={14}
        onChange={({ startIndex, endIndex }) => (state.range = [startIndex, endIndex])}
      />
    </BarChart>,
  );
  return () => state;
}

export const interactions = {
  'read a tooltip and click a bar': {
    async script({ hover, sees, click }) {
      await hover({ css: '.recharts-bar-rectangle', nth: 1 });
      await sees({ css: '.recharts-tooltip-label', text: 'Feb' });
      await click({ css: '.recharts-bar-rectangle', nth: 3 });
    },
    expected: { month: 'Apr', range: [0, 5] },
  },
  'narrow the brush': {
    script: ({ drag }) =>
      drag('.recharts-brush-traveller', { css: '.recharts-brush-slide', at: [0.46, 0.5] }),
    expected: { month: null, range: [2, 5] },
  },
};
