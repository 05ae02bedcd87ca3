import { Fragment, type ReactNode } from 'react';

/** Names and values, without those that are empty. A list is a line each. */
export function Facts({
  of,
}: {
  of: Record<string, string | string[] | null | undefined>;
}): ReactNode {
  const entries = Object.entries(of).map(([name, value]) => [name, [value].flat().join('\n')]);
  return (
    <dl className="facts">
      {entries.map(
        ([name, text]) =>
          text && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd className="reason">{text}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
