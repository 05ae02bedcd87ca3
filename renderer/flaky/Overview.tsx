import type { ReactNode } from 'react';
import { counted } from '../../core/base/wording.ts';
import type { Ranking } from '../../core/features/lab/studio/calls.ts';
import { showRun } from '../state/view.ts';
import { percent } from '../ui/format.ts';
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
          {selectors.length === 0 ? (
            <p className="muted">No run has failed at a selector.</p>
          ) : (
            <table aria-label="Selectors that fail">
              <thead>
                <tr>
                  <th scope="col">Selector</th>
                  <th scope="col">In flaky scenarios</th>
                  <th scope="col">Failures</th>
                  <th scope="col">Scenarios</th>
                  <th scope="col">Newest</th>
                </tr>
              </thead>
              <tbody>
                {selectors.map(({ selector, flakyFailures, failures, scenarios, newest }) => (
                  <tr key={selector}>
                    <th scope="row">
                      <code>{selector}</code>
                    </th>
                    <td>{flakyFailures}</td>
                    <td>{failures}</td>
                    <td>{scenarios}</td>
                    <td>
                      <button
                        className="link"
                        title={newest.reason}
                        onClick={() => showRun(newest.runUuid, newest.sid)}
                      >
                        {newest.scenario}
                      </button>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </section>
      </div>
    </section>
  );
}
