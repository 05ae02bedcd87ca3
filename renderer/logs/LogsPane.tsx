import { Ban } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { type ReactNode, useDeferredValue, useLayoutEffect, useRef, useState } from 'react';
import { counted, includesText } from '../../core/base/wording.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import './logs.css';
import { hasFailed, Message, Request } from './rows.tsx';
import { clearLog, useLogs } from './store.ts';
import { PANES } from '../features.ts';

export function LogsPane(): ReactNode {
  const { messages, requests } = useDeferredValue(useLogs());
  const [filter, setFilter] = useState('');
  const shownMessages = messages.filter(({ text }) => includesText(text, filter));
  const shownRequests = requests.filter(({ method, url, status }) =>
    includesText(`${status} ${method} ${url}`, filter),
  );

  return (
    <Tabs.Root asChild defaultValue="network">
      <section className="pane logs" aria-label="Logs" data-pane>
        <div className="pane-bar">
          <Tabs.List className="tabs" aria-label="Log">
            <Tabs.Trigger value="network">
              Network <Count all={requests.length} bad={requests.filter(hasFailed).length} />
            </Tabs.Trigger>
            <Tabs.Trigger value="console">
              Console{' '}
              <Count
                all={messages.length}
                bad={messages.filter(({ level }) => level === 'error').length}
              />
            </Tabs.Trigger>
          </Tabs.List>
          <SearchBox label="Filter" value={filter} onChange={setFilter} />
          <Button icon={Ban} label="Clear the logs" onClick={clearLog} />
        </div>
        <Tabs.Content className="tab-panel" value="network" tabIndex={-1}>
          <Stream
            label="Requests"
            filter={filter}
            hint="What the app asks of its servers appears here."
          >
            {shownRequests.map((entry) => (
              <Request key={entry.id} entry={entry} Actions={PANES.RequestActions} />
            ))}
          </Stream>
        </Tabs.Content>
        <Tabs.Content className="tab-panel" value="console" tabIndex={-1}>
          <Stream label="Messages" filter={filter} hint="What the app logs or throws appears here.">
            {shownMessages.map((entry) => (
              <Message key={entry.id} entry={entry} />
            ))}
          </Stream>
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}

function Count({ all, bad }: { all: number; bad: number }): ReactNode {
  return (
    <>
      {all > 0 && <span className="badge">{all}</span>}
      {bad > 0 && <span className="badge bad">{counted(bad, 'error')}</span>}
    </>
  );
}

interface StreamProps {
  label: string;
  filter: string;
  hint: string;
  children: ReactNode[];
}

/** It follows new entries only while the reader is at the end. */
function Stream({ label, filter, hint, children }: StreamProps): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) list.current?.scrollTo({ top: list.current.scrollHeight });
  });
  if (children.length === 0) {
    return (
      <Empty
        title={`No ${label.toLowerCase()}`}
        hint={filter.trim() ? 'None fits the filter.' : hint}
      />
    );
  }
  return (
    <ol
      ref={list}
      className="scroll"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < 4;
      }}
    >
      {children}
    </ol>
  );
}
