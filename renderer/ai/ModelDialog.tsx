import { type ReactNode, useState } from 'react';
import { type ModelView, PROVIDERS } from '../../core/features/ai/studio/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Choice } from '../ui/Choice.tsx';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { saveModelSettings, useModelSettings } from './model-settings.ts';

const MODEL_HINTS = {
  anthropic: 'Leave it empty for claude-sonnet-5-6.',
  bedrock: 'A model id or an inference profile. Without a key, your AWS credentials sign.',
  'claude-cli':
    "Leave it empty for Claude Code's own choice. It uses its own sign-in, and takes no pictures.",
  openai: 'Any model that has structured outputs.',
};

export function ModelDialog({ onClose }: { onClose?: () => void }): ReactNode {
  const settings = useModelSettings();
  return settings && <ModelForm settings={settings} onClose={onClose} />;
}

function ModelForm({
  settings,
  onClose,
}: {
  settings: ModelView;
  onClose?: () => void;
}): ReactNode {
  const [provider, setProvider] = useState(settings.provider);
  const hasKeychain = useStudio(({ host }) => host.hasKeychain);
  const own = provider === settings.provider ? settings : undefined;
  const keeping = hasKeychain
    ? "It is kept in the system's keychain, and sent only to this address."
    : 'There is no keychain here, so it is held until Reins closes.';
  return (
    <FormModal
      title="Model settings"
      description="A model writes and explains tests. Running them never needs one."
      submit="Save settings"
      onSubmit={({ model, baseUrl, key = '' }) =>
        saveModelSettings({ provider, model, baseUrl, key }).then(onClose)
      }
      onClose={onClose}
    >
      <div>
        <Choice label="Provider" value={provider} options={PROVIDERS} onChange={setProvider} />
      </div>
      <Field
        key={provider}
        label="Model"
        name="model"
        defaultValue={own?.model}
        hint={MODEL_HINTS[provider]}
        required={['bedrock', 'openai'].includes(provider)}
      />
      {provider !== 'claude-cli' && (
        <>
          <Field
            key={provider}
            label="Address"
            name="baseUrl"
            type="url"
            defaultValue={own?.baseUrl}
            hint="Leave it empty for the provider's own."
          />
          <Field
            label="API key"
            name="key"
            type="password"
            placeholder={own?.key ? 'A key is held. Type to replace it' : ''}
            hint={keeping}
          />
        </>
      )}
      {settings.overridden.length > 0 && (
        <small>This project's config overrides: {settings.overridden.join(', ')}.</small>
      )}
    </FormModal>
  );
}
