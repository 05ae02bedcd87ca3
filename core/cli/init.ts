import path from 'node:path';
import { requireAddress } from '../config/address.ts';
import { type CiProvider, ciWorkflow } from '../config/ci-workflow.ts';
import { displayPath } from '../config/files.ts';
import { CONFIG_NAME, configIn, loadProject } from '../config/project.ts';
import { CONFIG_HEADER, createFile, gitignoreOf } from '../config/scaffold.ts';
import { inlineYaml } from '../element/inline-yaml.ts';

export interface InitOptions {
  url: string;
  ci: CiProvider;
}

const FIRST_SCENARIO = `# Record more with \`reins open\`, or type them.
- name: The app opens
  steps:
    - assert:
        - request: { method: GET, status: 200 }
        - title: { matches: '\\S' }
`;

function configText(url: string): string {
  return `${CONFIG_HEADER}targets:
  web:
    platform: web
    app:
      url: ${inlineYaml(url)}
    # Lets Reins start the app when nothing answers at that address:
    # services:
    #   server: { cmd: npm start }
`;
}

export async function init({ url, ci }: InitOptions): Promise<void> {
  const root = process.cwd();
  const create = async (file: string, text: string): Promise<void> => {
    const wasCreated = await createFile(file, text);
    console.log(
      wasCreated ? `created  ${displayPath(file)}` : `kept     ${displayPath(file)} (it exists)`,
    );
  };
  const configFile = configIn(root) ?? path.join(root, CONFIG_NAME);
  await create(configFile, configText(requireAddress(url)));
  await create(...gitignoreOf(root));

  const project = await loadProject(configFile);
  for (const target of project.targets.slice(0, 1)) {
    await create(path.join(target.scenariosDirectory, 'app-opens.yaml'), FIRST_SCENARIO);
    const workflow = ciWorkflow(
      ci,
      project,
      target,
      target.secrets === 'any' ? [] : target.secrets,
    );
    await create(workflow.path, workflow.text);
    console.log(`\nFor CI:\n${workflow.notes.map((note) => `- ${note}`).join('\n')}`);
  }
  console.log('\nNext: `reins run` replays the scenario, and `reins open` records more.');
}
