import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { team } from '../host/host.ts';
import { useHistory } from '../state/calls.ts';
import { NO_RUN, useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { moment } from '../ui/format.ts';
import { Table } from '../ui/Table.tsx';
import { Sheet } from './parts.tsx';
import { change, useMay } from './state.ts';

const listTrash = (): ReturnType<typeof team.trash.list> => team.trash.list();

export function TrashButton({ uuid }: { uuid: string }): ReactNode {
  const trash = (): Promise<void> => team.trash.put({ uuid }).then(() => useView.setState(NO_RUN));
  return (
    useMay('editor') && (
      <Button icon={Trash2} label="Move the run to the trash" onClick={() => change(trash)} />
    )
  );
}

export function TrashPage(): ReactNode {
  const { value: runs, fault } = useHistory(listTrash);
  const [mayRestore, mayPurge] = [useMay('editor'), useMay('admin')];
  return (
    <Sheet title="Trash" fault={fault}>
      <Table
        label="Deleted runs"
        columns={['Run', 'Of', 'Deleted', 'Action']}
        none="The trash is empty."
        rows={runs?.map(({ uuid, runId, sourceName, trashedAt }) => [
          uuid,
          <code>{runId}</code>,
          sourceName,
          moment(trashedAt),
          <span className="row">
            {mayRestore && (
              <Button look="outlined" onClick={() => change(() => team.trash.restore({ uuid }))}>
                Restore
              </Button>
            )}
            {mayPurge && (
              <Button
                look="outlined"
                onClick={() =>
                  confirm(`Delete ${runId} and its evidence for good?`) &&
                  change(() => team.trash.purge({ uuid }))
                }
              >
                Delete for good
              </Button>
            )}
          </span>,
        ])}
      />
    </Sheet>
  );
}
