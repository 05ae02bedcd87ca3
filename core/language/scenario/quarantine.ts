import type { Scenario } from './scenario.ts';

const DAY_MS = 86_400_000;

/** It holds up to the end of its last day, in UTC. */
export function isInQuarantine(quarantine: Scenario['quarantine']): boolean {
  if (!quarantine) return false;
  return quarantine.until === undefined || Date.now() < Date.parse(quarantine.until) + DAY_MS;
}
