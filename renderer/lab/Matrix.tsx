import { ArrowRightLeft, Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { isSameSelector } from '../../core/language/element/selector.ts';
import { sitesInFile } from '../../core/language/scenario/editing/selector-sites.ts';
import type { StabilityCheck } from '../../core/features/lab/studio/calls.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { api } from '../host/host.ts';
import { Grade } from '../inspector/Grade.tsx';
import { useAttempt } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { baseName, moment } from '../ui/format.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Findings } from './Findings.tsx';
import type { CheckedSelector, LastCheck } from './last-check.ts';
import { Writes } from './Writes.tsx';

export function Matrix({ check }: { check: LastCheck }): ReactNode {
  const { conditions, selectors, writes, checkedAt, ok, summary, untried, isStale } = check;
  const hasAdvice = writes?.some(({ outcome }) => outcome === 'unnoticed');
  const isThin = conditions.length === 1 && !writes?.length;
  const status = !ok ? 'failed' : hasAdvice ? 'flaky' : isThin ? 'not run' : 'passed';
  return (
    <div className="check-result" tabIndex={0} role="group" aria-label="The last check">
      <div className="row check-summary">
        <span aria-hidden>
          <StatusIcon status={isStale ? 'not run' : status} />
        </span>
        <b role="status" aria-label="Result">
          {summary}
        </b>
        {isStale && <span className="badge warn">Out of date: the flow has changed</span>}
        <small>{moment(checkedAt)}</small>
      </div>
      {untried.length > 0 && <small>{untried.join(' ')}</small>}
      <Findings check={check} />
      <div className="matrix" hidden={selectors.length === 0}>
        <table aria-label="Steps by conditions">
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
      <Writes check={check} />
    </div>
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
      {(row.best ?? row.advice) && (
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
  const { outcome, waitedSeconds, timeoutSeconds, lateSeconds } = cell;
  if (outcome === 'not reached' || outcome === 'not judged')
    return <td className="muted">{outcome}</td>;
  if (outcome === 'late' || outcome === 'not shown' || outcome === 'failed') {
    return (
      <td title="The selector is not at fault">
        <span className="badge warn">
          {outcome === 'late' ? `${lateSeconds} s late` : outcome.replace('failed', 'step failed')}
        </span>
      </td>
    );
  }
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
  row: { file, line, best, verdict, advice = '' },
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
  if (!best)
    return (
      <small>
        <Prose text={advice} />
      </small>
    );
  return (
    <>
      <div className="row swap">
        <small>{verdict === 'advice' ? 'In any locale' : 'Use instead'}</small>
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
