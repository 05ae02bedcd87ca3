import type { ReactNode } from 'react';
import { Awaited } from './Awaited.tsx';

interface Props {
  label: string;
  columns: string[];
  /** Undefined while they load. Each starts with its key. */
  rows: [key: string, ...cells: ReactNode[]][] | undefined;
  /** Stands in place of a table with no rows. */
  none?: ReactNode;
  /** The first cell names its row. */
  hasRowHeads?: boolean;
}

export function Table({ label, columns, rows, none, hasRowHeads }: Props): ReactNode {
  if (!rows) return <Awaited />;
  if (rows.length === 0 && none) return <p className="muted">{none}</p>;
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([key, first, ...cells]) => (
          <tr key={key}>
            {hasRowHeads ? <th scope="row">{first}</th> : <td>{first}</td>}
            {cells.map((cell, at) => (
              <td key={at} data-column={columns[at + 1] || undefined}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
