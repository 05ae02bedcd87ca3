import { CircleAlert, Info, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { dismiss, type Notice, useNotices } from '../state/notices.ts';
import { Button } from '../ui/Button.tsx';
import { FaultText } from '../ui/FaultNote.tsx';

const INFO_SHOWN_MS = 6000;

export function Notices(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <section className="notices" aria-label="Notices" aria-live="polite">
      {notices.map((notice) => (
        <Toast key={notice.id} {...notice} />
      ))}
    </section>
  );
}

function Toast({ id, tone, fault }: Notice): ReactNode {
  useEffect(() => {
    if (tone === 'error') return;
    const timer = setTimeout(() => dismiss(id), INFO_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [id, tone]);
  return (
    <div className={`notice ${tone}`} role={tone === 'error' ? 'alert' : undefined}>
      {tone === 'error' ? <CircleAlert /> : <Info />}
      <div className="grow">
        <FaultText fault={fault} />
      </div>
      <Button icon={X} label="Dismiss" onClick={() => dismiss(id)} />
    </div>
  );
}
