import type { ReactNode } from 'react';
import { api } from '../host/host.ts';
import { useStudio } from '../state/studio.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { saveFlow } from './actions.ts';
import { parsedFlow } from './parsed.ts';

function NameField(): ReactNode {
  const name = useStudio((state) => parsedFlow(state).scenario?.name);
  return <Field label="Name" name="name" defaultValue={name} required pattern=".*\S.*" />;
}

export function SaveDialog(): ReactNode {
  return (
    <FormModal
      title="Save the flow"
      description="Say what it shows, such as “Buy a tea”. The file is named after it."
      submit="Save"
      onSubmit={({ name }) => saveFlow(name)}
    >
      <NameField />
    </FormModal>
  );
}

export function RenameDialog(): ReactNode {
  return (
    <FormModal
      title="Rename the scenario"
      description="Reports and the history use this name."
      submit="Rename"
      onSubmit={({ name = '' }) => api.editing.edit({ op: 'rename', name })}
    >
      <NameField />
    </FormModal>
  );
}
