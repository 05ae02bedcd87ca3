import path from 'node:path';
import { version } from '../../../package.json';
import skill from '../../../resources/skill/SKILL.md?raw';
import { writeWhole } from '../../base/files.ts';
import { UserError } from '../../base/errors.ts';
import { unknownName } from '../../language/steps/schema/fields.ts';

const FOLDERS = new Map([
  ['claude', '.claude'],
  ['codex', '.agents'],
  ['opencode', '.opencode'],
]);

/** Gives the files, each of which replaces an earlier one. */
export async function installSkill(agents: string[], root: string): Promise<string[]> {
  const files = agents.map((agent) => {
    const folder = FOLDERS.get(agent.toLowerCase());
    if (!folder) throw new UserError(unknownName('agent', agent, [...FOLDERS.keys()]));
    return path.join(root, folder, 'skills', 'reins', 'SKILL.md');
  });
  for (const file of files) await writeWhole(file, skill.replace('VERSION', version));
  return files;
}
