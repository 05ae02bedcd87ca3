import type { ReactNode } from 'react';
import {
  Bar,
  BarChart,
  CartesianGrid,
  Legend,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';

const TICKS = { fill: 'var(--muted)', fontSize: 11 };
const COLOURS = { passed: 'var(--good)', failed: 'var(--record)' };

interface Props {
  title: string;
  bars: { name: string; passed?: number; failed?: number }[];
  spell: (value: number) => string;
  onChoose?: (at: number) => void;
}

/** What passed, and on top of it what failed. */
export function Bars({ title, bars, spell, onChoose }: Props): ReactNode {
  return (
    <section className="chart" aria-label={title}>
      <h3 className="eyebrow">{title}</h3>
      <ResponsiveContainer height={190}>
        <BarChart
          title={title}
          data={bars}
          maxBarSize={28}
          onClick={({ activeIndex }) => activeIndex != null && onChoose?.(Number(activeIndex))}
        >
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis
            tickFormatter={(at: number) => bars[at]?.name ?? ''}
            tick={TICKS}
            stroke="var(--line-strong)"
            minTickGap={32}
          />
          <YAxis
            tick={TICKS}
            tickFormatter={spell}
            allowDecimals={false}
            width={56}
            axisLine={false}
            tickLine={false}
          />
          <Tooltip
            isAnimationActive={false}
            cursor={{ fill: 'var(--hover)' }}
            contentStyle={{
              background: 'var(--raised)',
              border: 0,
              borderRadius: 6,
              boxShadow: 'var(--shadow)',
            }}
            itemStyle={{ color: 'var(--text)' }}
            labelFormatter={(at) => bars[Number(at)]?.name}
            formatter={(value) => spell(Number(value))}
          />
          <Legend iconSize={9} labelStyle={{ color: 'var(--muted)' }} />
          {Object.entries(COLOURS).map(([verdict, fill]) => (
            <Bar
              key={verdict}
              dataKey={verdict}
              stackId="all"
              fill={fill}
              isAnimationActive={false}
              cursor={onChoose && 'pointer'}
            />
          ))}
        </BarChart>
      </ResponsiveContainer>
    </section>
  );
}
