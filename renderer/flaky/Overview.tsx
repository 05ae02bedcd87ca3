import type { ReactNode } from 'react';
import { counted } from '../../core/base/wording.ts';
import type { Ranking } from '../../core/features/lab/studio/calls.ts';
import { showRun } from '../state/view.ts';
import { percent } from '../ui/format.ts';
import { Table } from '../ui/Table.tsx';
import { Bars } from './Bars.tsx';

const DAYS_DRAWN = 90;

export function Overview({ ranking: { days, selectors } }: { ranking: Ranking }): ReactNode {
  const [passed, failed] = (['passed', 'failed'] as const).map((verdict) =>
    days.reduce((sum, day) => sum + day[verdict], 0),
  ) as [number, number];
  return (
    <section className="pane" aria-label="All scenarios" data-pane>
      <div className="pane-bar run-title">
        <h2>All scenarios</h2>
        <small>
          {counted(passed + failed, 'result')}, of which {percent(passed / (passed + failed))}{' '}
          passed
        </small>
      </div>
      <div className="scroll sheet" tabIndex={0} role="group" aria-label="Trends">
        <Bars
          title="Results by day"
          bars={days.slice(-DAYS_DRAWN).map((day) => ({ ...day, name: day.day }))}
          spell={String}
        />
        <section>
          <h3 className="eyebrow">Selectors that fail</h3>
          <Table
            label="Selectors that fail"
            columns={['Selector', 'In flaky scenarios', 'Failures', 'Scenarios', 'Newest']}
            none="No run has failed at a selector."
            hasRowHeads
            rows={selectors.map(({ selector, flakyFailures, failures, scenarios, newest }) => [
              selector,
              <code>{selector}</code>,
              flakyFailures,
              failures,
              scenarios,
              <button
                className="link"
                title={newest.reason}
                onClick={() => showRun(newest.runUuid, newest.sid)}
              >
                {newest.scenario}
              </button>,
            ])}
          />
        </section>
      </div>
    </section>
  );
}
