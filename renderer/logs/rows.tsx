import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import { memo, type ComponentType, type ReactNode } from 'react';
import { duration } from '../../core/base/wording.ts';
import type { LogEntry, RequestName } from '../../core/services/studio/calls/state.ts';
import './logs.css';

type ConsoleEntry = Extract<LogEntry, { kind: 'console' }>;
type RequestEntry = Extract<LogEntry, { kind: 'request' }>;

const LEVEL_ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

export const hasFailed = ({
  status,
  breaches,
}: Pick<RequestEntry, 'status' | 'breaches'>): boolean =>
  status === null || status >= 400 || breaches !== undefined;

export const Message = memo(function Message({
  entry,
  children,
}: {
  entry: Pick<ConsoleEntry, 'level' | 'text'>;
  children?: ReactNode;
}): ReactNode {
  const Icon = LEVEL_ICONS[entry.level];
  return (
    <li className="log-row message" data-level={entry.level}>
      <Icon role="img" aria-label={entry.level} />
      <pre className="reason grow">{entry.text}</pre>
      {children}
    </li>
  );
});

/** The cells of a `.request` row. */
export function RequestCells({
  entry,
}: {
  entry: Pick<RequestEntry, 'status' | 'method' | 'url' | 'durationMs'> & { mocked?: boolean };
}): ReactNode {
  const url = URL.parse(entry.url);
  return (
    <>
      <span className="code">{entry.status ?? 'failed'}</span>
      <span>{entry.method}</span>
      <span className="clip">{url?.host ? url.pathname + url.search : entry.url}</span>
      <span className="clip muted">
        {entry.mocked && <span className="badge">mocked</span>}
        <span className="host">{url?.host}</span>
      </span>
      <span className="figure">{duration(entry.durationMs / 1000)}</span>
    </>
  );
}

export const Request = memo(function Request({
  entry,
  Actions,
}: {
  entry: RequestEntry;
  Actions?: ComponentType<{ entry: RequestName }>;
}): ReactNode {
  return (
    <li
      className="log-row request"
      data-level={hasFailed(entry) ? 'error' : 'info'}
      title={entry.url}
    >
      <RequestCells entry={entry} />
      {Actions && <Actions entry={entry} />}
      {entry.breaches && (
        <span className="breaches" title={entry.breaches.join('\n')}>
          <b>Breaks the contract.</b> {entry.breaches[0]}
          {entry.breaches.length > 1 && `, and ${entry.breaches.length - 1} more`}
        </span>
      )}
    </li>
  );
});
