import { ArrowRightLeft, Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { isSameSelector } from '../../core/language/element/selector.ts';
import { counted } from '../../core/base/wording.ts';
import { sitesInFile } from '../../core/language/scenario/editing/selector-sites.ts';
import type { StabilityCheck } from '../../core/features/lab/studio/calls.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { Grade } from '../inspector/Grade.tsx';
import { useAttempt } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { baseName, moment } from '../ui/format.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import type { CheckedSelector } from './last-check.ts';

export function Matrix({ check }: { check: StabilityCheck }): ReactNode {
  const { conditions, selectors, checkedAt, ok } = check;
  const broken = selectors.filter(({ verdict }) => verdict === 'broke').length;
  const summary =
    broken > 0
      ? `${broken} of ${counted(selectors.length, 'selector')} broke`
      : ok
        ? 'Every selector held'
        : 'The flow failed for another reason than a selector';
  return (
    <>
      <div className="row">
        <StatusIcon status={ok ? 'passed' : 'failed'} />
        <b role="status" aria-label="Result">
          {summary}
        </b>
        <small>{moment(checkedAt)}</small>
      </div>
      <div className="matrix" tabIndex={0} role="group" aria-label="Steps by conditions">
        <table>
          <thead>
            <tr>
              <th scope="col">Line</th>
              <th scope="col">Step</th>
              {conditions.map(({ name, description }) => (
                <th key={name} scope="col" title={description}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          {selectors.map((row, at) => (
            <Row key={`${checkedAt} ${at}`} check={check} row={row} at={at} />
          ))}
        </table>
      </div>
      {!ok && conditions.length === 1 && (
        <p>It fails as it is, so no other condition was tried. Run it, and Repair says why.</p>
      )}
      {conditions.map(({ name, advisory, failure }) => (
        <FaultNote
          key={name}
          fault={
            failure === null
              ? null
              : { message: `${name}${advisory ? ' (advice only)' : ''}: ${failure}` }
          }
        />
      ))}
    </>
  );
}

function Row({
  check,
  row,
  at,
}: {
  check: StabilityCheck;
  row: CheckedSelector;
  at: number;
}): ReactNode {
  const { file, line, action, selector, cells, verdict } = row;
  return (
    <tbody data-verdict={verdict}>
      <tr>
        <td className="figure" title={file}>
          {file === check.file ? line : `${baseName(file)}:${line}`}
        </td>
        <th scope="row">
          <b>{action}</b> <code>{inlineYaml(selector)}</code>
        </th>
        {cells.map((cell, column) => (
          <Cell key={column} cell={cell} advisory={check.conditions[column]?.advisory} />
        ))}
      </tr>
      {verdict !== 'held' && (row.best ?? cells.length > 1) && (
        <tr>
          <td />
          <td colSpan={cells.length + 1}>
            <Swap row={row} at={at} />
          </td>
        </tr>
      )}
    </tbody>
  );
}

function Cell({
  cell,
  advisory,
}: {
  cell: CheckedSelector['cells'][number];
  advisory?: boolean;
}): ReactNode {
  const { outcome, waitedSeconds, timeoutSeconds } = cell;
  if (outcome === 'not reached') return <td className="muted">{outcome}</td>;
  if (outcome !== 'found') {
    return (
      <td>
        <span className={advisory ? 'badge warn' : 'badge bad'}>{outcome}</span>
      </td>
    );
  }
  return (
    <td title={`Found after ${waitedSeconds} of ${timeoutSeconds} s`}>
      <span className={waitedSeconds * 2 > timeoutSeconds ? 'badge warn' : 'badge good'}>
        <Check role="img" aria-label="found" />
        {waitedSeconds > 0 && `${waitedSeconds} of ${timeoutSeconds} s`}
      </span>
    </td>
  );
}

function Swap({
  row: { file, line, best, verdict },
  at,
}: {
  row: CheckedSelector;
  at: number;
}): ReactNode {
  const attempt = useAttempt();
  const [wasSaved, setWasSaved] = useState(false);
  const isOpen = useStudio((state) => state.flow?.file === file);
  const isInText = useStudio((state) =>
    sitesInFile(parsedFlow(state)).some(
      (site) => site.line === line && !!best && isSameSelector(site.selector, best.selector),
    ),
  );
  if (!best) return <small>No other selector held everywhere. A test id would.</small>;
  return (
    <>
      <div className="row swap">
        <small>{verdict === 'advice' ? 'In any locale' : 'Held everywhere'}</small>
        <code title={best.reason}>{inlineYaml(best.selector)}</code>
        <Grade grade={best.grade} />
        {(isOpen ? isInText : wasSaved) ? (
          <span className="badge good" role="status">
            <Check />
            In use
          </span>
        ) : (
          <Button
            look={verdict === 'broke' ? 'primary' : 'outlined'}
            icon={ArrowRightLeft}
            disabled={attempt.pending}
            onClick={() =>
              attempt.start(() => api.lab.swap({ row: at }).then(() => setWasSaved(true)))
            }
          >
            Use it
          </Button>
        )}
      </div>
      <FaultNote fault={attempt.fault} />
    </>
  );
}
