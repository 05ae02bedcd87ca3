import { type ReactNode, useState } from 'react';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { importTests } from './import-tests.ts';

export function ImportTestsDialog(): ReactNode {
  const [files, setFiles] = useState<File[]>([]);
  return (
    <FormModal
      title="Import tests"
      description="Each file becomes a flow, and nothing is overwritten. You can also drop them on the window."
      submit="Import"
      onSubmit={async () => {
        if (!(await importTests(files)))
          throw new Error(`${files[0]?.name} holds no test that Reins imports.`);
      }}
    >
      <div className="file-field">
        <Field
          label="Files"
          hint="From Chrome's Recorder, Selenium IDE or Maestro."
          type="file"
          accept=".json,.side,.yaml,.yml"
          multiple
          required
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
      </div>
    </FormModal>
  );
}
