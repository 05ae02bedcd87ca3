import type { ReactNode } from 'react';
import { addStep } from '../steps/actions.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { useChecks } from './checks.ts';

export function ContainsDialog(): ReactNode {
  const check = useChecks(({ asked }) => asked?.step.assert?.[0]?.text);
  if (!check) return null;
  return (
    <FormModal
      title="Check a part of the text"
      description="Leave the part that must be there. The rest may change."
      submit="Add the check"
      onSubmit={async ({ contains = '' }) =>
        addStep({ assert: [{ text: { ...check, contains } }] })
      }
    >
      <Field
        label="Contains"
        name="contains"
        defaultValue={check.contains}
        required
        pattern=".*\S.*"
      />
    </FormModal>
  );
}
