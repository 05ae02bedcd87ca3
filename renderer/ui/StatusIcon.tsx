import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleMinus,
  CirclePause,
  CircleX,
  LoaderCircle,
} from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = {
  passed: CircleCheck,
  failed: CircleX,
  flaky: CircleAlert,
  quarantined: CirclePause,
  running: LoaderCircle,
  skipped: CircleMinus,
  cancelled: CircleMinus,
  'not run': Circle,
};

export type Status = keyof typeof ICONS;

export function StatusIcon({ status }: { status: Status }): ReactNode {
  const Icon = ICONS[status];
  return <Icon className="status" data-status={status} role="img" aria-label={status} />;
}
