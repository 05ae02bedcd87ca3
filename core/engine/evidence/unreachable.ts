import { failureOf, type ScenarioRecord } from './manifest.ts';

/** What a proxy answers for an app that is down. */
const GATEWAY_STATUSES = [502, 503, 504];
const NO_CONNECTION =
  /^Cannot reach \S+: (nothing is listening|no such host|there is no route|the proxy does not)|^[A-Z]+ http\S+ failed: .*\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH)\b/;

/** Whether it failed for want of the app. `firstStatus` is that of the first page that it loaded. */
export function wasUnreachable(record: ScenarioRecord, firstStatus?: number): boolean {
  if (!record.failure) return false;
  const { reason } = failureOf(record);
  return (
    record.unreachable === true ||
    GATEWAY_STATUSES.includes(firstStatus ?? 0) ||
    NO_CONNECTION.test(reason) ||
    (record.steps.length === 0 && reason.startsWith('Cannot reach '))
  );
}
