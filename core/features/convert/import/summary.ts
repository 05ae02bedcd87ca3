// What the terminal and the Studio say of an import.
import { counted } from '../../../base/wording.ts';
import type { Remark } from './conversion.ts';

export function tally(commands: number, unconverted: number, losses: number): string {
  const converted = `${commands - unconverted} of ${counted(commands, 'command')}`;
  return losses > 0 ? `${converted} with ${counted(losses, 'loss', 'losses')}` : converted;
}

/** Each reason once, with the first command that it holds of. */
export function byReason(losses: Remark[]): (Remark & { more: string })[] {
  return [...Map.groupBy(losses, ({ reason }) => reason).values()].flatMap(([one, ...others]) =>
    one ? { ...one, more: others.length > 0 ? `, and ${others.length} more` : '' } : [],
  );
}

export function keptIn(file: string, passwords: Map<string, string>): string {
  return `Kept as secrets, in ${file}: ${[...passwords.keys()].join(', ')}.`;
}
