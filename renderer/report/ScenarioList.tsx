import { memo, type ReactNode, useState } from 'react';
import { duration, includesText } from '../../core/base/wording.ts';
import { tallyOf } from '../../core/engine/evidence/verdict.ts';
import { type ReportRow, WORST_FIRST } from '../../core/results/reports/viewer-data.ts';
import { Choice } from '../ui/Choice.tsx';
import { Empty } from '../ui/Empty.tsx';
import { walkRows } from '../ui/list-keys.ts';
import { SearchBox } from '../ui/SearchBox.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { anchorOf, index } from './data.ts';

export function ScenarioList({ position }: { position: number }): ReactNode {
  const [search, setSearch] = useState('');
  const [filter, setFilter] = useState('all');
  const { rows } = index;
  const tally = { ...tallyOf({ scenarios: rows }), all: rows.length };
  const present = (['all', ...WORST_FIRST] as const).filter((status) => tally[status] > 0);
  const options = Object.fromEntries(
    present.map((status) => [status, `${status} ${tally[status]}`]),
  );
  const shown = rows.filter(
    ({ status, title, place, reason }) =>
      (filter === 'all' || filter === status) &&
      search.split(/\s+/).every((word) => includesText(`${title} ${place} ${reason}`, word)),
  );
  return (
    <nav className="pane" aria-label="Scenarios">
      <div className="pane-bar tight">
        <SearchBox label="Search names, files and tags" value={search} onChange={setSearch} />
      </div>
      <Choice label="Status" value={filter} options={options} onChange={setFilter} />
      <div className="scroll" onKeyDown={(event) => walkRows(event)?.click()}>
        {shown.map((row) => (
          <Row key={row.sid} row={row} isOpen={row === rows[position]} />
        ))}
        {shown.length === 0 && <Empty title="No scenario fits" />}
      </div>
    </nav>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

const Row = memo(function Row({ row, isOpen }: { row: ReportRow; isOpen: boolean }): ReactNode {
  const { sid, status, title, duration_s, place, reason } = row;
  return (
    <a
      ref={isOpen ? reveal : undefined}
      className="list-row run-row"
      href={anchorOf(sid)}
      aria-current={isOpen}
      data-row
    >
      <StatusIcon status={status} />
      <b>{title}</b>
      <span className="figure">{status !== 'skipped' && duration(duration_s)}</span>
      <small className="clip">{place}</small>
      {reason && (
        <small className="gist status" data-status={status}>
          {reason}
        </small>
      )}
    </a>
  );
});
