import { CircleAlert, Info, X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { dismiss, type Notice, outdateErrors, useNotices } from '../state/notices.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { FaultText } from '../ui/FaultNote.tsx';

const READING_MS = 6000;

export function Notices(): ReactNode {
  const notices = useNotices((state) => state.notices);
  useEffect(
    () => useView.subscribe((now, before) => now.page !== before.page && outdateErrors()),
    [],
  );
  return (
    <section className="notices" aria-label="Notices" aria-live="polite">
      {notices.map((notice) => (
        <Toast key={notice.id} {...notice} />
      ))}
    </section>
  );
}

function Toast({ id, tone, fault, shownAt, isStale, stays }: Notice): ReactNode {
  useEffect(() => {
    if (stays && !isStale) return;
    const timer = setTimeout(() => dismiss(id), shownAt + READING_MS - performance.now());
    return () => clearTimeout(timer);
  }, [id, stays, shownAt, isStale]);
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
