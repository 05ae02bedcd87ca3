import type { ReactNode } from 'react';
import { stepSelectors } from '../../core/language/steps/step.ts';
import { addStep } from '../steps/actions.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { useChecks } from './checks.ts';

export function ContainsDialog(): ReactNode {
  const check = useChecks(({ asked }) => asked?.step.assert?.[0]);
  if (!check) return null;
  const { text, exists } = check;
  return (
    <FormModal
      title="Check a part of the text"
      description="Leave the part that must be there. The rest may change."
      submit="Add the check"
      onSubmit={async ({ contains = '' }) =>
        addStep({
          assert: [
            text ? { text: { ...text, contains } } : { exists: { ...exists, text: contains } },
          ],
        })
      }
    >
      <Field
        label="Contains"
        name="contains"
        defaultValue={text?.contains ?? stepSelectors({ assert: [check] })[0]?.selector.text}
        required
        pattern=".*\S.*"
      />
    </FormModal>
  );
}
