import { type ReactNode, useState } from 'react';
import { api } from '../host/host.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import './ai.css';
import { useModelSettings } from './model-settings.ts';
import { ModelDialog } from './ModelDialog.tsx';

export function NoModel({
  fault,
  onSettings,
}: {
  fault: string | null | undefined;
  onSettings: () => void;
}): ReactNode {
  return (
    <FaultNote fault={fault ? { message: fault } : null}>
      <Button look="outlined" onClick={onSettings}>
        Model settings…
      </Button>
    </FaultNote>
  );
}

export function GoalDialog(): ReactNode {
  const settings = useModelSettings();
  const [goal, setGoal] = useState('');
  const [secrets, setSecrets] = useState<string[]>([]);
  const [sendsPictures, setSendsPictures] = useState(true);
  const [showsSettings, setShowsSettings] = useState(false);
  const names = settings?.secrets ?? [];

  async function start(): Promise<void> {
    await api.ai.pursue({ goal, secrets, sendsPictures });
    useView.setState({ page: 'flow', editor: 'steps' });
  }

  if (showsSettings) return <ModelDialog onClose={() => setShowsSettings(false)} />;
  return (
    <FormModal
      title="Describe a goal"
      description="A model uses the app while you watch, and is sent what is on the screen. The flow is saved once it passes a replay without the model."
      submit="Start"
      onSubmit={start}
    >
      <Field
        label="Goal"
        value={goal}
        onChange={(event) => setGoal(event.target.value)}
        placeholder="Buy a tea and check the total"
        pattern=".*\S.*"
        required
      />
      <div className="grants">
        {names.map((name) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={secrets.includes(name)}
              onChange={({ target }) =>
                setSecrets(
                  target.checked ? [...secrets, name] : secrets.filter((one) => one !== name),
                )
              }
            />
            <span>
              It may have <code>{name}</code> typed, without seeing it
            </span>
          </label>
        ))}
        <label className="row">
          <input
            type="checkbox"
            checked={sendsPictures}
            onChange={({ target }) => setSendsPictures(target.checked)}
          />
          It may ask for pictures, with secrets blacked out
        </label>
      </div>
      <NoModel fault={settings?.fault} onSettings={() => setShowsSettings(true)} />
    </FormModal>
  );
}
