import type { ReactNode } from 'react';
import { api } from '../host/host.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';

export function FolderDialog(): ReactNode {
  return (
    <FormModal
      title="Open a folder"
      description="Any folder can be a project. Reins keeps its flows in scenarios/."
      submit="Open"
      onSubmit={({ directory = '' }) => api.project.open({ directory: directory.trim() })}
    >
      <Field label="Path of the folder" name="directory" required />
    </FormModal>
  );
}
