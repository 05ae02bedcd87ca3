import type { ToolResult } from '../../../../resources/library/plugin.d.ts';
import { UserError } from '../../../base/errors.ts';
import type { StepContext } from '../../../language/steps/definition.ts';
import type { Attachment } from '../../../language/steps/services.ts';

const FAILURES_LISTED = 10;

/** Gives each case a row in the report, and throws if one failed. */
export function concludeRows(
  kind: string,
  subject: string,
  cases: ToolResult['checks'],
  { report }: StepContext,
  files: Attachment[] = [],
): void {
  report.assertions = cases.map(({ name, ok, message = 'It failed.' }, at) => ({
    ok,
    kind,
    detail: name,
    reason: ok ? null : message,
    files: at === 0 ? files : [],
  }));
  const failed = report.assertions.filter(({ ok }) => !ok);
  if (failed.length === 0) return;
  const lines = failed
    .slice(0, FAILURES_LISTED)
    .map(({ detail, reason }) => `  ${detail}\n${reason?.replace(/^/gm, '    ')}`);
  throw new UserError(
    [`${subject}: ${failed.length} of ${cases.length} cases failed.`, ...lines].join('\n'),
  );
}
