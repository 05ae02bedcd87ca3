import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SecretView } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';

const WHERE: Record<SecretView['held'], string> = {
  memory: 'is held in memory only',
  keychain: 'is in the keychain',
  environment: 'comes from the environment',
  nowhere: 'is asked for when you run',
};

export function Secrets(): ReactNode {
  const secrets = useStudio((state) => state.secrets);
  const hasKeychain = useStudio((state) => state.host.hasKeychain);
  if (secrets.length === 0) return null;
  return (
    <ul className="secrets" aria-label="Secrets">
      {secrets.map(({ name, held }) => (
        <li key={name}>
          <KeyRound />
          <span>
            <code>{name}</code> {WHERE[held]}.{' '}
            {held === 'memory' && hasKeychain && (
              <button className="link" onClick={() => act(() => api.secrets.remember({ name }))}>
                Remember in keychain
              </button>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}
