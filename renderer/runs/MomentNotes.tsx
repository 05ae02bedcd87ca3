import { Tabs } from 'radix-ui';
import { Fragment, type ReactNode } from 'react';
import { Empty } from '../ui/Empty.tsx';
import { duration } from '../ui/format.ts';
import { useLog } from './artifacts.ts';
import { artifactOf, type Moment } from './moments.ts';
import type { ScenarioRecord } from './types.ts';

interface Props {
  uuid: string;
  moment: Moment;
  scenario: ScenarioRecord;
  /** Where the step is written. */
  children: ReactNode;
}

export function MomentNotes({ uuid, moment, scenario, children }: Props): ReactNode {
  const { status, reason, seconds, awaited = [], warnings = [] } = moment;
  const facts = {
    Result: seconds === undefined ? status : `${status} in ${duration(seconds)}`,
    'Waited for': awaited.join('\n'),
    Warnings: warnings.join('\n'),
  };
  return (
    <Tabs.Root className="pane" defaultValue="step" data-pane>
      <div className="pane-bar">
        <Tabs.List className="tabs" aria-label="Details">
          <Tabs.Trigger value="step">Step</Tabs.Trigger>
          <Tabs.Trigger value="log">Log</Tabs.Trigger>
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
      </Tabs.Content>
      <Tabs.Content className="scroll" value="log">
        <Log uuid={uuid} name={artifactOf(scenario.artifacts, 'deviceLog')} />
      </Tabs.Content>
    </Tabs.Root>
  );
}

function Log({ uuid, name }: { uuid: string; name: string | undefined }): ReactNode {
  const { value: text, fault, outdated } = useLog(uuid, name);
  if (text) return <pre className="reason moment-notes">{text}</pre>;
  return (
    !outdated && (
      <Empty title="No log" hint={fault?.message ?? 'The app logged nothing in this scenario.'} />
    )
  );
}
