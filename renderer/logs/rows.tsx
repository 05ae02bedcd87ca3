import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import { memo, type ComponentType, type ReactNode } from 'react';
import { duration } from '../../core/base/wording.ts';
import type { ConsoleEntry, RequestEntry } from './store.ts';
import type { RequestName } from '../../core/services/studio/calls/state.ts';

const LEVEL_ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

export const hasFailed = ({
  status,
  breaches,
}: Pick<RequestEntry, 'status' | 'breaches'>): boolean =>
  status === null || status >= 400 || breaches !== undefined;

export const Message = memo(function Message({
  entry,
}: {
  entry: Omit<ConsoleEntry, 'id'>;
}): ReactNode {
  const Icon = LEVEL_ICONS[entry.level];
  return (
    <li className="log-row message" data-level={entry.level}>
      <Icon role="img" aria-label={entry.level} />
      <pre className="reason grow">{entry.text}</pre>
    </li>
  );
});

export const Request = memo(function Request({
  entry,
  Actions,
}: {
  entry: Omit<RequestEntry, 'id'>;
  Actions?: ComponentType<{ entry: RequestName }>;
}): ReactNode {
  const url = URL.parse(entry.url);
  return (
    <li
      className="log-row request"
      data-level={hasFailed(entry) ? 'error' : 'info'}
      title={entry.url}
    >
      <span className="code">{entry.status ?? 'failed'}</span>
      <span>{entry.method}</span>
      <span className="clip">{url?.host ? url.pathname + url.search : entry.url}</span>
      <span className="clip muted">{url?.host}</span>
      <span className="figure">{duration(entry.durationMs / 1000)}</span>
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
