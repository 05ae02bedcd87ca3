import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api } from '../host/host.ts';
import { useAnswer } from '../state/calls.ts';
import { useView } from '../state/view.ts';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import './ai.css';

export const askSettings = (): ReturnType<typeof api.ai.settings> => api.ai.settings();

export function NoModel({ fault }: { fault: string | null | undefined }): ReactNode {
  return (
    <FaultNote fault={fault ? { message: fault } : null}>
      <CommandButton command="ai.settings" titled look="outlined" />
    </FaultNote>
  );
}

export function GoalDialog(): ReactNode {
  const { value: settings } = useAnswer(askSettings);
  const names = settings?.secrets ?? [];

  async function start(values: Record<string, string>): Promise<void> {
    const secrets = names.filter((name) => values[`secret ${name}`]);
    await api.ai.pursue({ goal: values.goal ?? '', secrets, sendsPictures: 'pictures' in values });
    useView.setState({ page: 'flow', editor: 'steps' });
  }

  return (
    <FormModal
      title="Describe a goal"
      description="A model uses the app while you watch, and is sent what is on the screen. The flow is saved once it passes a replay without the model."
      submit="Start"
      onSubmit={start}
    >
      <Field
        label="Goal"
        name="goal"
        placeholder="Buy a tea and check the total"
        pattern=".*\S.*"
        required
      />
      <div className="grants">
        {names.map((name) => (
          <label key={name} className="row">
            <input type="checkbox" name={`secret ${name}`} />
            <span>
              It may have <code>{name}</code> typed, without seeing it
            </span>
          </label>
        ))}
        <label className="row">
          <input type="checkbox" name="pictures" defaultChecked />
          It may ask for pictures, with secrets blacked out
        </label>
      </div>
      <NoModel fault={settings?.fault} />
    </FormModal>
  );
}
