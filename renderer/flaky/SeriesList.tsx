import { ChartColumn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted, includesText } from '../../core/base/wording.ts';
import type { Quarantine, RankedSeries, Ranking } from '../../core/features/lab/studio/calls.ts';
import { useView } from '../state/view.ts';
import { moment, percent } from '../ui/format.ts';
import { walkRows } from '../ui/list-keys.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';
import { QuarantineMark } from './Quarantine.tsx';

export function statusOf(series: RankedSeries): Status {
  return series.class === 'flaky' ? 'flaky' : series.failed > 0 ? 'failed' : 'passed';
}

export function SeriesList({
  ranking: { series, total },
  quarantines,
  open,
}: {
  ranking: Ranking;
  quarantines: Record<number, Quarantine>;
  open: number | null;
}): ReactNode {
  const [search, setSearch] = useState('');
  const shown = series.filter(({ scenario, file, target }) =>
    includesText(`${scenario} ${file} ${target}`, search),
  );
  const row = (id: number | null, content: ReactNode, className = ''): ReactNode => (
    <li key={id}>
      <button
        className={`list-row ${className}`}
        aria-current={id === open}
        tabIndex={id === open ? 0 : -1}
        data-row
        onClick={() => useView.setState({ seriesId: id })}
      >
        {content}
      </button>
    </li>
  );
  return (
    <nav className="pane" aria-label="Scenarios" data-pane>
      <div className="pane-bar tight">
        <SearchBox
          label="Filter scenarios"
          placeholder="Filter"
          value={search}
          onChange={setSearch}
        />
      </div>
      <ol className="scroll" onKeyDown={(event) => walkRows(event)?.click()}>
        {row(
          null,
          <>
            <ChartColumn className="muted" />
            <b>All scenarios</b>
          </>,
          'all-series',
        )}
        {shown.map((one) =>
          row(
            one.id,
            <SeriesWords series={one} quarantine={quarantines[one.id]} />,
            'run-row series-row',
          ),
        )}
        {total > series.length && (
          <li className="inset">
            <small>
              The {series.length} flakiest of {total.toLocaleString('en')}.{' '}
              <code>reins flakiness</code> lists all.
            </small>
          </li>
        )}
      </ol>
    </nav>
  );
}

function SeriesWords({
  series,
  quarantine,
}: {
  series: RankedSeries;
  quarantine?: Quarantine;
}): ReactNode {
  const { scenario, recent, flipRate, runs, target, engine, lastRunAt } = series;
  return (
    <>
      <StatusIcon status={statusOf(series)} />
      <span className="row">
        <b className="clip">{scenario}</b>
        <QuarantineMark quarantine={quarantine} />
      </span>
      <span className="figure">{flipRate > 0 && `flips ${percent(flipRate)}`}</span>
      <small className="clip" title={[target, engine].filter(Boolean).join(' on ')}>
        {counted(runs, 'run')} · {moment(lastRunAt)}
      </small>
      <span
        className="strip"
        role="img"
        aria-label={`${recent.filter((passed) => !passed).length} of the last ${recent.length} failed`}
      >
        {recent.map((passed, at) => (
          <i key={at} data-passed={passed} />
        ))}
      </span>
    </>
  );
}
