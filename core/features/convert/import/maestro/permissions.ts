import type { Target } from '../../../../project/target.ts';
import { type Entry, lost } from '../conversion.ts';

const KNOWN = ['location', 'camera', 'microphone', 'contacts', 'photos', 'calendar'];

/** Maestro's answers as a scenario's `permissions`. One that is named wins over `all`. */
export function permissionsOf(
  { all, ...named }: Record<string, string>,
  target: Target | undefined,
): { permissions: Record<string, string>; losses: Entry[] } {
  const known = target?.platform === 'ios' ? KNOWN : [...KNOWN, 'notifications'];
  const answers = known.map((name) => [name, (named[name] ?? all ?? 'unset').toLowerCase()]);
  const unknown = Object.keys(named).filter((name) => !known.includes(name));
  return {
    permissions: Object.fromEntries(
      answers.flatMap(([name = '', answer]) =>
        answer === 'unset'
          ? []
          : [[name, answer === 'deny' || answer === 'never' ? 'revoke' : 'grant']],
      ),
    ),
    losses: [
      ...unknown.map((name) => lost(`No scenario sets the permission for ${name} here.`)),
      ...(all ? [lost(`Of all permissions, only these are set: ${known.join(', ')}.`)] : []),
    ],
  };
}
