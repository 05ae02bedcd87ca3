import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { counted, duration } from '../../core/base/wording.ts';
import type { ExchangeRecord } from '../../core/engine/evidence/manifest.ts';
import type { Frame } from '../../core/language/element/element.ts';
import { describeActuation, hasFailed } from '../../core/results/reports/timeline.ts';
import type { AppActivity, ListedTree } from '../../core/results/reports/viewer-data.ts';
import { Message } from '../logs/rows.tsx';
import { Empty } from '../ui/Empty.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { Facts } from './Facts.tsx';
import { useListedTree } from './files.ts';
import type { ScreenProps } from './MomentScreen.tsx';
import type { Moment } from './moments.ts';
import { Exchange } from './Requests.tsx';

const ENTRIES_SHOWN = 2000;

export interface OpenTab {
  name: string;
  /** The one to unfold. */
  request?: ExchangeRecord;
}

interface Props extends Pick<ScreenProps, 'run' | 'scenario' | 'moment'> {
  activity: AppActivity;
  tab: OpenTab;
  moreTabs?: Record<string, ReactNode>;
  onTab: (tab: OpenTab) => void;
  onHover: (frame: Frame | undefined) => void;
  children: ReactNode;
}

export function MomentNotes(props: Props): ReactNode {
  const { run, scenario, moment, activity, tab, moreTabs, onTab, onHover, children } = props;
  const { steps, started_at: start, device_name } = scenario;
  const tree = useListedTree(run, moment.trees?.after);
  const requests = activity.requests?.map((one, key) => ({
    at: one.startedAt,
    isBad: hasFailed(one),
    row: <Exchange key={key} request={one} start={start} isOpen={one === tab.request} />,
  }));
  const messages = activity.messages?.map((one, key) => ({
    at: one.at,
    isBad: one.level === 'error',
    row: (
      <Message key={`message ${key}`} entry={one}>
        <span className="figure">{`${one.tag} · ${(one.at - start).toFixed(2)} s`}</span>
      </Message>
    ),
  }));
  const trace = activity.trace?.map(({ name, begin, durationMs }, key) => ({
    row: (
      <Message key={key} entry={{ level: 'info', text: name }}>
        <span className="figure" title={begin}>
          {`took ${duration(durationMs / 1000)} · from ${(Date.parse(begin) / 1000 - start).toFixed(2)} s`}
        </span>
      </Message>
    ),
  }));
  const from = moment.step?.started_at ?? Infinity;
  const until = (moment.step && steps[steps.indexOf(moment.step) + 1]?.started_at) ?? Infinity;
  const during = [...(requests ?? []), ...(messages ?? [])]
    .filter(({ at }) => at >= from && at < until)
    .sort((a, b) => a.at - b.at);
  const log = device_name ? 'Device log' : 'Console';
  const lists: Record<string, Entry[] | undefined> = {
    Network: requests,
    [log]: messages,
    'App trace': trace,
  };
  const tabs = Object.entries<ReactNode>({
    Step: (
      <>
        <StepFacts moment={moment} url={tree?.url} />
        {during.length > 0 && <Entries label="During the step" entries={during} />}
      </>
    ),
    Elements: <Elements tree={tree} onHover={onHover} />,
    Network: <Entries label="Requests" entries={requests} />,
    [log]: <Entries label="Messages" entries={messages} />,
    ...(trace && { 'App trace': <Entries label="Intervals" entries={trace} /> }),
    ...moreTabs,
  });
  return (
    <Tabs.Root
      className="pane"
      value={tab.name}
      onValueChange={(name) => onTab({ name })}
      data-pane
    >
      <div className="pane-bar">
        <Tabs.List className="tabs" aria-label="Details">
          {tabs.map(([name]) => (
            <Tabs.Trigger key={name} value={name}>
              {name}
              {!!lists[name]?.length && (
                <span className={`badge ${lists[name].some(({ isBad }) => isBad) ? 'bad' : ''}`}>
                  {lists[name].length}
                </span>
              )}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {children}
      </div>
      {tabs.map(([name, content]) => (
        <Tabs.Content key={name} className="scroll" value={name}>
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

function StepFacts({ moment, url }: { moment: Moment; url: string | undefined }): ReactNode {
  const { status, reason, step, alerts } = moment;
  return (
    <div className="moment-notes">
      {reason && <pre className="fault reason">{reason}</pre>}
      {step?.assertion_results.map(({ ok, detail, from, reason: objection }, key) => (
        <p key={key} className="row">
          <StatusIcon status={ok ? 'passed' : 'failed'} />
          <code className="reason">{detail}</code>
          <small className="reason">{from}</small>
          {objection && !reason?.includes(objection) && (
            <small className="reason">{objection}</small>
          )}
        </p>
      ))}
      <Facts
        of={{
          Result: step ? `${status} in ${duration(step.duration_s)}` : status,
          Decision: step?.decision,
          Page: url,
          Element: moment.target,
          Input: step?.actuations.map(describeActuation),
          'Waited for': step?.awaited,
          Dialogs: alerts?.map(({ label }) => label),
          Generated: step?.generated,
          Warnings: step?.warnings,
        }}
      />
    </div>
  );
}

function Elements({ tree, onHover }: Pick<Props, 'onHover'> & { tree?: ListedTree }): ReactNode {
  if (!tree) return <Empty title="The elements were not captured" />;
  const count = counted(tree.rows.length, 'element');
  return (
    <div className="moment-notes">
      <h3 className="eyebrow">{`${count}${tree.partial ? ' near the viewport' : ''} afterwards`}</h3>
      <ol className="elements mono" aria-label="Elements" onMouseLeave={() => onHover(undefined)}>
        {tree.rows.map(([depth, text, ...frame], key) => (
          <li key={key} style={{ paddingLeft: depth * 12 }} onMouseEnter={() => onHover(frame)}>
            {text}
          </li>
        ))}
      </ol>
    </div>
  );
}

interface Entry {
  row: ReactNode;
  isBad?: boolean;
}

function Entries({ label, entries }: { label: string; entries: Entry[] | undefined }): ReactNode {
  if (!entries) return <Empty title={`${label} were not captured`} />;
  if (entries.length === 0) return <Empty title={`No ${label.toLowerCase()}`} />;
  const shown = label === 'Requests' ? entries : entries.slice(-ENTRIES_SHOWN);
  return (
    <>
      {shown.length < entries.length && (
        <p className="inset muted">The last {shown.length}. The run's folder has them all.</p>
      )}
      <ol aria-label={label}>{shown.map(({ row }) => row)}</ol>
    </>
  );
}
