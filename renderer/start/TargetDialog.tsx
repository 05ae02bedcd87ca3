import { type ReactNode, useState } from 'react';
import { BLANK_ACCESS } from '../../core/services/studio/calls/access.ts';
import { SCREEN_PRESETS } from '../../core/services/studio/calls/screens.ts';
import { BLANK_FORM, type TargetForm } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { useStudio } from '../state/studio.ts';
import { Choice } from '../ui/Choice.tsx';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { AccessFields } from './AccessFields.tsx';
import { targetInUse } from './target.ts';

export function TargetDialog({ isNew = false }: { isNew?: boolean }): ReactNode {
  const inUse = useStudio(targetInUse);
  const targets = useStudio((state) => state.project?.targets);
  const target = isNew ? BLANK_FORM : (inUse ?? BLANK_FORM);
  const [platform, setPlatform] = useState(target.platform);
  const [access, setAccess] = useState(target.access ?? BLANK_ACCESS);
  const [showsAccess, setShowsAccess] = useState(false);

  async function save(values: Record<string, string>): Promise<void> {
    const form = {
      ...target,
      ...values,
      platform,
      access: platform === 'web' ? access : undefined,
      name: values.name?.trim() ?? '',
    };
    if (isNew && targets?.some(({ name }) => name === form.name)) {
      throw new Error(`There is already a target called "${form.name}". Choose another name.`);
    }
    await api.project.saveTarget(form);
  }

  return (
    <FormModal
      title={isNew ? 'Add a target' : `Edit target ${target.name}`}
      description="An app that flows run against. It is kept in reins.config.yaml."
      submit="Save target"
      onSubmit={save}
    >
      {isNew ? (
        <Field label="Name" name="name" placeholder="staging" required />
      ) : (
        <input type="hidden" name="name" value={target.name} />
      )}
      {isNew && (
        <Choice
          label="Platform"
          value={platform}
          options={{ web: 'Web', android: 'Android', ios: 'iOS' }}
          onChange={setPlatform}
        />
      )}
      {platform === 'android' || platform === 'ios' ? (
        <DeviceFields target={{ ...target, platform }} />
      ) : (
        <WebFields target={target} />
      )}
      {platform === 'web' && (
        <AccessFields
          value={access}
          isOpen={showsAccess}
          onChange={setAccess}
          onToggle={setShowsAccess}
        />
      )}
    </FormModal>
  );
}

function WebFields({ target }: { target: TargetForm }): ReactNode {
  return (
    <>
      <Field
        label="Address"
        name="url"
        defaultValue={target.url}
        placeholder="http://localhost:3000"
        required
      />
      <Field
        label="Start command"
        name="serverCommand"
        defaultValue={target.serverCommand}
        hint="Such as npm run dev. Leave it empty if the app is already running."
      />
      <Field
        label="Id attribute"
        name="idAttribute"
        defaultValue={target.idAttribute}
        hint="The attribute that id selectors read."
      />
      <Field
        label="Screen"
        name="screen"
        defaultValue={target.screen}
        list="screen-presets"
        hint="A size such as 1280x720, or a device such as iPhone 15."
      />
      <datalist id="screen-presets">
        {SCREEN_PRESETS.map((preset) => (
          <option key={preset} value={preset} />
        ))}
      </datalist>
    </>
  );
}

function DeviceFields({ target: { platform, appId, appPath } }: { target: TargetForm }): ReactNode {
  const isIos = platform === 'ios';
  return (
    <>
      <Field
        label={isIos ? 'Bundle id' : 'Package'}
        name="appId"
        defaultValue={appId}
        placeholder="org.example.shop"
        required
      />
      <Field
        label="Build"
        name="appPath"
        defaultValue={appPath}
        hint={`The ${isIos ? '.app' : 'APK'}, from the project's folder. With it, each run starts with no data. Leave it empty to use the app as it is installed.`}
      />
    </>
  );
}
