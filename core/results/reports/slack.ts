import { counted, duration } from '../../base/wording.ts';
import type { Manifest } from '../../engine/evidence/manifest.ts';
import { totalsOf, verdictOf } from '../../engine/evidence/verdict.ts';
import { cleanupNote, reasonOf, runFault, titleOf } from './outcome.ts';
import { cut, oneLine, withoutControls } from './text.ts';

const FAILURES_SHOWN = 5;
// Slack refuses a field of over 2,000 characters, and a section of over 3,000.
const FIELD_LENGTH = 300;
const SECTION_LENGTH = 1500;

export function startMessage(source: string, backend: string, scenarios: number): object {
  return message('Reins: started', source, [
    facts({ Source: source, Backend: backend, Scenarios: String(scenarios) }),
  ]);
}

export function verdictMessage(manifest: Manifest): object {
  const failures = manifest.scenarios.filter(({ ok }) => !ok);
  const remaining = failures.length - FAILURES_SHOWN;
  const sections = [
    ...[runFault(manifest), cleanupNote(manifest)].flatMap((text) => text ?? []),
    ...failures
      .slice(0, FAILURES_SHOWN)
      .map((one) => `✗ ${cut(oneLine(titleOf(one)), FIELD_LENGTH)}\n${reasonOf(one)}`),
    ...(remaining > 0 ? [`And ${counted(remaining, 'more failure')}.`] : []),
  ];
  return message(`Reins: ${verdictOf(manifest)}`, manifest.sourceName, [
    facts({
      Source: manifest.sourceName,
      Backend: manifest.backend,
      Scenarios: totalsOf(manifest),
      Duration: duration(manifest.duration_s),
    }),
    ...sections.map((text) => ({ type: 'section', text: plainText(text, SECTION_LENGTH) })),
  ]);
}

function message(heading: string, source: string, blocks: object[]): object {
  return {
    // What a notification shows. It is read as Markdown unless that is switched off.
    text: escaped(`${heading}, ${source}`, FIELD_LENGTH),
    mrkdwn: false,
    blocks: [{ type: 'header', text: plainText(heading, FIELD_LENGTH) }, ...blocks],
  };
}

function facts(values: Record<string, string>): object {
  const fields = Object.entries(values).map(([name, value]) => `${name}: ${value}`);
  return { type: 'section', fields: fields.map((text) => plainText(text, FIELD_LENGTH)) };
}

function plainText(text: string, limit: number): object {
  return { type: 'plain_text', text: escaped(text, limit), emoji: false };
}

/** Slack's three control characters spell mentions and links, such as `<!channel>`. */
function escaped(text: string, limit: number): string {
  const whole = withoutControls(text)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return cut(whole, limit).replace(/&\w*…$/, '…');
}
