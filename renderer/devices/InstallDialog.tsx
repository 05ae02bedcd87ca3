import type { ReactNode } from 'react';
import type { DeviceInfo } from '../../core/services/studio/calls/devices.ts';
import { api } from '../host/host.ts';
import { notify } from '../state/notices.ts';
import { Field } from '../ui/Field.tsx';
import { baseName } from '../ui/format.ts';
import { FormModal } from '../ui/Modal.tsx';

export function InstallDialog({
  device,
  onClose,
}: {
  device: DeviceInfo;
  onClose: () => void;
}): ReactNode {
  const { platform, id, name } = device;
  async function install({ path = '' }: Record<string, string>): Promise<void> {
    await api.devices.install({ device: { platform, id }, path });
    notify('info', { message: `Installed ${baseName(path.trim())} on ${name}.` });
    onClose();
  }
  return (
    <FormModal
      title={`Install on ${name}`}
      description="It replaces the installed version and keeps its data. For a clean install before each run, name the build in the target."
      submit="Install"
      onSubmit={install}
      onClose={onClose}
    >
      <Field
        label={platform === 'ios' ? 'Path of the .app' : 'Path of the APK'}
        name="path"
        required
      />
    </FormModal>
  );
}
