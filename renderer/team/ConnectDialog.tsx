import type { ReactNode } from 'react';
import { openTeamServer } from '../host/host.ts';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';

const REMEMBERED = 'team-server';

async function connect({ address = '' }: Record<string, string>): Promise<void> {
  await openTeamServer(address);
  localStorage.setItem(REMEMBERED, address);
}

export function ConnectDialog(): ReactNode {
  return (
    <FormModal
      title="Connect to a team server"
      description="Its runs, flakes and jobs open in a window of their own, where you sign in."
      submit="Connect"
      onSubmit={connect}
    >
      <Field
        label="Address"
        name="address"
        placeholder="reins.example.com"
        defaultValue={localStorage.getItem(REMEMBERED) ?? ''}
        required
      />
    </FormModal>
  );
}
