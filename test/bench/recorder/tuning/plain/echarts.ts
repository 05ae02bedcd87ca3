import { init } from 'echarts';

export function mount(root) {
  root.style.height = '450px';
  const state = {};
  const months = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
  const series = (name, base) => ({
    name,
    type: 'bar',
    data: months.map((_, at) => base + ((at * 17) % 40)),
  });
  const chart = init(root);
  chart.setOption({
    tooltip: {},
    legend: { top: 10, left: 100 },
    grid: { left: 100, right: 100, top: 60, bottom: 100 },
    xAxis: { data: months },
    yAxis: {},
    dataZoom: [{ type: 'slider', left: 100, right: 100, top: 400, height: 30 }],
    series: [series('Revenue', 80), series('Costs', 50)],
  });
  chart.on('click', ({ seriesName, name }) => (state.bar = [seriesName, name]));
  chart.on('legendselectchanged', ({ selected }) => (state.shown = selected));
  chart.on('datazoom', () => {
    const { startValue, endValue } = chart.getOption().dataZoom[0];
    state.months = [months[startValue], months[endValue]];
  });
  return () => state;
}

const point = (...by) => ({ css: 'canvas', at: [0, 0], by });

export const interactions = {
  'read a tooltip and click its bar': {
    async script({ hover, sees, click }) {
      await hover(point(335, 300));
      await sees({ text: 'May' });
      await click(point(335, 300));
    },
    expected: { bar: ['Costs', 'May'] },
  },
  'hide a series from the legend': {
    script: ({ click }) => click(point(150, 22)),
    expected: { shown: { Revenue: false, Costs: true } },
  },
  'narrow the zoom window and slide it': {
    async script({ drag }) {
      await drag(point(702, 420), point(375, 420));
      await drag(point(240, 402), point(404, 402));
    },
    expected: { months: ['Apr', 'Sep'] },
  },
};
