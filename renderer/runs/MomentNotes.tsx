import { Tabs } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import { duration } from '../../core/base/wording.ts';
import type { LogEntry } from '../../core/services/studio/calls/state.ts';
import { Message, Request } from '../logs/rows.tsx';
import { Empty } from '../ui/Empty.tsx';
import type { Moment } from './moments.ts';

const ENTRIES_SHOWN = 1000;

interface Props {
  moment: Moment;
  /** The epoch second at which the next step started. */
  until: number | undefined;
  activity: LogEntry[];
  /** Where the step is written. */
  children: ReactNode;
}

export function MomentNotes({ moment, until = Infinity, activity, children }: Props): ReactNode {
  const {
    status,
    reason,
    seconds,
    startedAt = Infinity,
    target,
    awaited = [],
    warnings = [],
  } = moment;
  const facts = {
    Result: seconds === undefined ? status : `${status} in ${duration(seconds)}`,
    Decision: moment.decision,
    Element: target,
    'Waited for': awaited.join('\n'),
    Warnings: warnings.join('\n'),
  };
  const during = activity.filter(({ at }) => at >= startedAt * 1000 && at < until * 1000);
  const only = (kind: LogEntry['kind']): LogEntry[] =>
    activity.filter((entry) => entry.kind === kind);
  return (
    <Tabs.Root className="pane" defaultValue="step" data-pane>
      <div className="pane-bar">
        <Tabs.List className="tabs" aria-label="Details">
          <Tabs.Trigger value="step">Step</Tabs.Trigger>
          <Tabs.Trigger value="network">Network</Tabs.Trigger>
          <Tabs.Trigger value="console">Console</Tabs.Trigger>
        </Tabs.List>
        {children}
      </div>
      <Tabs.Content className="scroll" value="step">
        <div className="moment-notes">
          {reason && <pre className="fault reason">{reason}</pre>}
          <dl className="facts">
            {Object.entries(facts).map(
              ([name, value]) =>
                value && (
                  <Fragment key={name}>
                    <dt>{name}</dt>
                    <dd className="reason">{value}</dd>
                  </Fragment>
                ),
            )}
          </dl>
        </div>
        {during.length > 0 && <Entries label="During the step" entries={during} />}
      </Tabs.Content>
      <Tabs.Content className="scroll" value="network">
        <Entries label="Requests" entries={only('request')} />
      </Tabs.Content>
      <Tabs.Content className="scroll" value="console">
        <Entries label="Messages" entries={only('console')} />
      </Tabs.Content>
    </Tabs.Root>
  );
}

function Entries({ label, entries }: { label: string; entries: LogEntry[] }): ReactNode {
  if (entries.length === 0)
    return (
      <Empty
        title={`No ${label.toLowerCase()}`}
        hint="The run's folder holds none for this scenario."
      />
    );
  return (
    <ol aria-label={label}>
      {entries
        .slice(-ENTRIES_SHOWN)
        .map((entry, at) =>
          entry.kind === 'console' ? (
            <Message key={at} entry={entry} />
          ) : (
            <Request key={at} entry={entry} />
          ),
        )}
    </ol>
  );
}
