import { Circle, Folder } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { AppName } from '../../core/hosts/studio/calls.ts';
import { type AccessForm, BLANK_ACCESS } from '../../core/services/studio/calls/access.ts';
import type { DeviceName } from '../../core/services/studio/calls/devices.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api, hasFolderDialog } from '../host/host.ts';
import { act, useAnswer, useAttempt } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { AccessFields } from './AccessFields.tsx';
import { targetInUse } from './target.ts';

interface Props {
  /** Without one, the app is a web app. */
  device?: DeviceName;
  apps?: string[];
  proposed?: string;
}

export function RecordForm({ device, apps = [], proposed }: Props): ReactNode {
  const targetUrl = useStudio((state) => targetInUse(state)?.url);
  const app = useStudio((state) => state.app);
  const [typed, setTyped] = useState<string>();
  const [directory, setDirectory] = useState<string>();
  const [cancelled, setCancelled] = useState(false);
  const [access, setAccess] = useState<AccessForm>();
  const [showsAccess, setShowsAccess] = useState<boolean>();
  const targets = useStudio((state) => state.project?.targets);
  const attempt = useAttempt();
  const text = typed ?? (device ? proposed : targetUrl) ?? '';
  const { platform, id } = device ?? {};
  const name = useMemo(
    () => (platform && id ? { device: { platform, id }, appId: text } : { url: text }),
    [platform, id, text],
  );
  const starting = attempt.pending || app.status === 'starting';
  const fault =
    starting || cancelled ? null : (attempt.fault ?? ('fault' in app ? app.fault : null));
  const host = URL.parse(text.includes('://') ? text : `https://${text.trim()}`)?.host;
  const known = targets?.find(({ url }) => host && URL.parse(url)?.host === host)?.access;
  const isShutOut = /app\.(ignoreHttps|clientCert|basicAuth|proxy)/.test(fault?.remedy ?? '');

  return (
    <form
      className="record-form"
      onSubmit={(event) => {
        event.preventDefault();
        setCancelled(false);
        setShowsAccess(showsAccess || undefined);
        attempt.start(() =>
          api.flow.create({ ...name, access, directory: directory?.trim() || undefined }),
        );
      }}
    >
      <div className="row">
        <input
          aria-label={device ? 'Id of the app' : 'Address of the app'}
          placeholder={
            device
              ? 'Id of your app, such as org.example.shop'
              : 'Address of your app, such as localhost:3000'
          }
          list={device && 'installed-apps'}
          inputMode="url"
          spellCheck={false}
          autoFocus
          required
          readOnly={starting}
          value={text}
          onChange={(event) => setTyped(event.target.value)}
        />
        <datalist id="installed-apps">
          {apps.map((app) => (
            <option key={app} value={app} />
          ))}
        </datalist>
        <Button look="primary" type="submit" icon={Circle} disabled={starting}>
          Record
        </Button>
      </div>
      {starting ? (
        <div className="row under" role="status">
          <StatusIcon status="running" />
          <span className="clip">{app.status === 'starting' ? app.activity : 'Starting'}</span>
          <CommandButton
            command="run.stop"
            className="link"
            onClickCapture={() => setCancelled(true)}
          >
            Cancel
          </CommandButton>
        </div>
      ) : (
        <Destination
          name={text.trim() ? name : undefined}
          chosen={directory}
          onChoose={setDirectory}
        />
      )}
      <FaultNote fault={fault} />
      {!device && (
        <AccessFields
          value={access ?? known ?? BLANK_ACCESS}
          isOpen={showsAccess ?? isShutOut}
          onChange={setAccess}
          onToggle={setShowsAccess}
        />
      )}
    </form>
  );
}

interface DestinationProps {
  name: AppName | undefined;
  chosen: string | undefined;
  onChoose: (directory: string) => void;
}

function Destination({ name, chosen, onChoose }: DestinationProps): ReactNode {
  // Half an address has no folder yet. Record says what is wrong with it.
  const { value: proposed } = useAnswer(
    useCallback(async () => name && api.project.folderFor(name), [name]),
  );
  const folder = chosen ?? proposed;
  const change = (): void => {
    if (!hasFolderDialog) return onChoose(folder ?? '');
    act(async () => {
      const directory = await api.project.chooseFolder();
      if (directory) onChoose(directory);
    });
  };

  return (
    <div className="row under">
      <Folder />
      {chosen !== undefined && !hasFolderDialog ? (
        <input
          aria-label="Folder to keep it in"
          spellCheck={false}
          autoFocus
          value={chosen}
          onChange={(event) => onChoose(event.target.value)}
        />
      ) : (
        <>
          <span className="clip" title={folder}>
            Kept in {folder ?? 'a folder named after the app'}
          </span>
          <Button className="link" onClick={change}>
            Change
          </Button>
        </>
      )}
    </div>
  );
}
