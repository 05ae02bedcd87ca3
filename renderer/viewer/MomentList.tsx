import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { counted, duration } from '../../core/base/wording.ts';
import type { ExchangeRecord, ScenarioRecord } from '../../core/engine/evidence/manifest.ts';
import { gist } from '../../core/results/reports/text.ts';
import { timelineOf } from '../../core/results/reports/timeline.ts';
import { Words } from '../steps/Words.tsx';
import { walkRows } from '../ui/list-keys.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import type { Moment } from './moments.ts';
import { RequestLines } from './Requests.tsx';

interface Props {
  scenario: ScenarioRecord;
  moments: Moment[];
  at: number;
  requests: ExchangeRecord[] | undefined;
  onChoose: (at: number) => void;
  onRequest: (request: ExchangeRecord) => void;
}

type Entry = Moment & { index: number };

/** Steps and requests by time, under their phases and folded into their groups. */
export function MomentList(props: Props): ReactNode {
  const { scenario, moments, at, requests, onChoose, onRequest } = props;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[aria-current=true]');
    for (let fold = row?.closest('details'); fold; fold = fold.parentElement?.closest('details'))
      fold.open = true;
    row?.scrollIntoView({ block: 'nearest' });
    // The arrows could not focus it while its group was folded.
    if (list.current?.contains(document.activeElement)) row?.focus();
  }, [at]);
  const { atLaunch, stretches } = timelineOf(scenario, requests);
  const setOff = new Map(stretches.map((stretch) => [stretch.step, stretch.requests]));

  const row = ({ index, ...moment }: Entry): ReactNode => (
    <li key={index} className="step" data-status={moment.status}>
      <button
        className="list-row"
        aria-current={index === at}
        tabIndex={index === at ? 0 : -1}
        data-row
        data-pane-entry={index === at || undefined}
        onClick={() => onChoose(index)}
      >
        <MomentWords {...moment} />
      </button>
      <RequestLines requests={moment.step && setOff.get(moment.step)} onOpen={onRequest} />
    </li>
  );

  const grouped = (members: Entry[], depth: number): ReactNode =>
    runsOf(members, ({ step }) => step?.groups?.[depth]).map(([group, inside], key) => {
      if (group === undefined) return inside.map(row);
      const hasFailed = inside.some(({ status }) => status === 'failed');
      const seconds = inside.reduce((sum, { step }) => sum + (step?.duration_s ?? 0), 0);
      return (
        <li key={key}>
          <details open={hasFailed}>
            <summary className="list-row">
              <StatusIcon
                status={inside.find(({ status }) => status !== 'passed')?.status ?? 'passed'}
              />
              <b className="reason">{group}</b>
              <span className="figure">
                {counted(inside.length, 'step')}, {duration(seconds)}
              </span>
            </summary>
            <ol className="group">{grouped(inside, depth + 1)}</ol>
          </details>
        </li>
      );
    });

  const entries = moments.map((moment, index) => ({ ...moment, index }));
  return (
    <div className="pane" data-pane>
      <ol
        ref={list}
        className="scroll steps moments"
        aria-label="Steps of the run"
        onKeyDown={(event) => walkRows(event)?.click()}
      >
        {atLaunch.length > 0 && (
          <>
            <li className="eyebrow">Requests as the app opened</li>
            <li>
              <RequestLines requests={atLaunch} onOpen={onRequest} />
            </li>
          </>
        )}
        {runsOf(entries, ({ section }) => section).map(([section, inside], key) => (
          <Fragment key={key}>
            {section && (key > 0 || atLaunch.length > 0 || section !== 'Steps') && (
              <li className="eyebrow">{section}</li>
            )}
            {grouped(inside, 0)}
          </Fragment>
        ))}
      </ol>
    </div>
  );
}

function MomentWords({ title, status, section, step, checks, reason }: Moment): ReactNode {
  const [verb = '', ...subject] = section ? title.split(' ') : [title];
  const remarks = [
    step?.name,
    (step ?? checks?.[0])?.from,
    ...(step?.warnings ?? []).map((warning) => `Warning: ${warning}`),
    reason && gist(reason, 160),
  ];
  return (
    <>
      <StatusIcon status={status} />
      {step && <span className="figure moment-number" data-number={step.index + 1} aria-hidden />}
      <span className="grow reason">
        <Words verb={verb} subject={subject.join(' ')} value={step?.decision ?? ''} />
        {remarks.map((remark, key) => remark && <small key={key}>{remark}</small>)}
      </span>
      {step && <span className="figure">{duration(step.duration_s)}</span>}
    </>
  );
}

/** Neighbours that share a key. */
function runsOf<Item, Key>(items: Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const runs: [Key, Item[]][] = [];
  for (const item of items) {
    const [key, current] = [keyOf(item), runs.at(-1)];
    if (current && current[0] === key) current[1].push(item);
    else runs.push([key, [item]]);
  }
  return runs;
}
