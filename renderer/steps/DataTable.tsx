import { BetweenVerticalEnd, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '../../core/base/wording.ts';
import type { Row } from '../../core/language/scenario/csv.ts';
import { isEditable } from '../commands/handler.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { openDialog } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { edit } from './actions.ts';
import { SectionTitle } from './SectionTitle.tsx';

const ROWS_SHOWN = 50;

export function DataTable({ rows }: { rows: Row[] }): ReactNode {
  const editable = useStudio(isEditable);
  const [limit, setLimit] = useState(ROWS_SHOWN);
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  const addRow = (): void => {
    setLimit(Math.max(limit, rows.length + 1));
    edit({
      op: 'append',
      list: ['data'],
      entry: Object.fromEntries(columns.map((name) => [name, ''])),
    });
  };
  return (
    <>
      <SectionTitle title={`Data: ${counted(rows.length, 'row')}`}>
        <Button
          icon={BetweenVerticalEnd}
          label="Add a column"
          disabled={!editable}
          onClick={() => openDialog('newColumn')}
        />
        <Button
          icon={Plus}
          label="Add a row"
          disabled={!editable || columns.length === 0}
          onClick={addRow}
        />
      </SectionTitle>
      <div className="data-rows">
        <table aria-label="Data rows">
          <thead>
            <tr>
              <td />
              {columns.map((name) => (
                <th key={name} scope="col" title={`In a step: \${row.${name}}`}>
                  <div className="row">
                    <span className="clip grow mono">{name}</span>
                    <Button
                      icon={X}
                      label={`Remove the column ${name}`}
                      disabled={!editable}
                      onClick={() => edit({ op: 'removeColumn', name })}
                    />
                  </div>
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, limit).map((row, index) => (
              <tr key={index}>
                <th scope="row" className="figure">
                  {index + 1}
                </th>
                {columns.map((name) => (
                  <td key={name}>
                    <Cell index={index} name={name} value={row[name] ?? ''} editable={editable} />
                  </td>
                ))}
                <td>
                  <Button
                    icon={X}
                    label={`Remove row ${index + 1}`}
                    disabled={!editable || rows.length === 1}
                    onClick={() => edit({ op: 'remove', list: ['data'], index })}
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > limit && (
        <Button className="add-step" onClick={() => setLimit(Infinity)}>
          Show all {rows.length} rows
        </Button>
      )}
    </>
  );
}

function Cell(props: { index: number; name: string; value: string; editable: boolean }): ReactNode {
  const { index, name, value, editable } = props;
  /** Stands in for the file's value while the cell has the focus, as answers lag behind keys. */
  const [typed, setTyped] = useState<string>();
  return (
    <textarea
      className="mono"
      rows={1}
      aria-label={`${name} of row ${index + 1}`}
      spellCheck={false}
      readOnly={!editable}
      value={typed ?? value}
      // Each key reaches the flow, so that Save and Run never miss the last one.
      onChange={({ target }) => {
        setTyped(target.value);
        const cell = { index, name, value: target.value };
        act(() => api.editing.setCell(cell));
      }}
      onKeyDown={(event) =>
        event.key === 'Enter' &&
        !event.shiftKey &&
        !event.nativeEvent.isComposing &&
        event.preventDefault()
      }
      onBlur={() => setTyped(undefined)}
    />
  );
}
