import { type ReactNode, useCallback } from 'react';
import { UNKNOWN_PROJECT } from '../../core/hosts/team/page-calls.ts';
import { team } from '../host/host.ts';
import { useHistory } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Field } from '../ui/Field.tsx';
import { Table } from '../ui/Table.tsx';
import { Form } from './parts.tsx';
import { change, useMay, useTeam } from './state.ts';

export function Secrets(): ReactNode {
  const chosen = useTeam((state) => state.project?.name);
  const project = chosen === UNKNOWN_PROJECT ? undefined : chosen;
  const { value: secrets, fault } = useHistory(
    useCallback(() => team.secrets.list({ project }), [project]),
  );
  const mayChange = useMay('admin');
  const shared = secrets?.filter(({ isShared }) => isShared) ?? [];
  return (
    <section>
      <h3 className="eyebrow">Secrets{project && ` of ${project}`}</h3>
      {fault ? (
        <FaultNote fault={fault} />
      ) : (
        <Table
          label="Secrets"
          columns={['Name', 'For', 'Action']}
          none={
            project
              ? 'None is set. A value can be replaced, and never read.'
              : 'A secret belongs to a project, so bind one first.'
          }
          rows={secrets?.map(({ name, isShared }) => [
            `${name} ${isShared}`,
            <code>{name}</code>,
            isShared ? <span className="badge warn">Shared by all projects</span> : project,
            mayChange && (
              <Button
                look="outlined"
                onClick={() =>
                  confirm(`Remove ${name} from ${isShared ? 'all projects' : project}?`) &&
                  change(() =>
                    team.secrets.remove({ name, project: isShared ? undefined : project }),
                  )
                }
              >
                Remove
              </Button>
            ),
          ])}
        />
      )}
      {mayChange && project && (
        <Form
          submit="Set the secret"
          onSubmit={({ name = '', value = '', isShared }) =>
            team.secrets.set({ name, value, project: isShared ? undefined : project })
          }
        >
          <Field label="Name of the secret" name="name" required />
          <Field label="Value" name="value" type="password" required />
          {shared.length > 0 && (
            <label className="row">
              <input type="checkbox" name="isShared" /> Replace the shared one
            </label>
          )}
        </Form>
      )}
    </section>
  );
}
