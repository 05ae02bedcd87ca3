import path from 'node:path';
import { requireAddress } from '../../project/config/address.ts';
import { type CiProvider, ciWorkflow } from '../../project/ci-workflow.ts';
import { isDevice } from '../../project/config/device-settings.ts';
import { displayPath } from '../../base/files.ts';
import { CONFIG_NAME, configIn, loadProject, parseProject } from '../../project/project.ts';
import { CONFIG_HEADER, createFile, gitignoreOf } from '../../project/scaffold.ts';
import { UserError } from '../../base/errors.ts';
import { inlineYaml } from '../../language/element/inline-yaml.ts';

export interface InitOptions {
  url: string;
  ci: CiProvider;
  android?: string;
  ios?: string;
  agent?: string[];
}

const FIRST_SCENARIO = `# Record more with \`reins open\`, or type them.
- name: The app opens
  steps:
    - assert:
        - request: { method: GET, status: 200 }
        - title: { matches: '\\S' }
`;

const FIRST_DEVICE_SCENARIO = `# Record more with \`reins open\`, or type them.
- name: The app opens
  steps:
    - assert:
        - exists: { labelMatches: '\\S' }
`;

const BUILDS = {
  android: 'app/build/outputs/apk/debug/app-debug.apk',
  ios: 'build/Debug-iphonesimulator/App.app',
};

function configText({ url, ...options }: InitOptions): string {
  const devices = (['android', 'ios'] as const).flatMap((platform) => {
    const id = options[platform];
    if (/[/\\]|\.(apk|aab|ipa)$/i.test(id ?? ''))
      throw new UserError(
        `--${platform} takes the app's id, and ${id} is a file.`,
        `--${platform} com.example.shop, and then name the file in app.path`,
      );
    return id === undefined
      ? []
      : `  ${platform}:
    platform: ${platform}
    app:
      id: ${inlineYaml(id.trim())}
      # Lets Reins install the app, which CI needs, and start each scenario with no data:
      # path: ${BUILDS[platform]}
`;
  });
  const web = (): string => `  web:
    platform: web
    app:
      url: ${inlineYaml(requireAddress(url))}
    # Lets Reins start the app when nothing answers at that address:
    # services:
    #   server: { cmd: npm start }
    # What \${secrets.NAME} may read from the environment or .env:
    # run: { secrets: [PASSWORD] }
`;
  return `${CONFIG_HEADER}targets:\n${devices.join('') || web()}`;
}

export async function init(options: InitOptions): Promise<void> {
  const root = process.cwd();
  if (options.agent) {
    const { installSkill } = await import('../../features/agent/skill.ts');
    for (const file of await installSkill(options.agent, root))
      console.log(`wrote    ${displayPath(file)}`);
    return;
  }
  const create = async (file: string, text: string): Promise<void> => {
    const wasCreated = await createFile(file, text);
    console.log(
      wasCreated ? `created  ${displayPath(file)}` : `kept     ${displayPath(file)} (it exists)`,
    );
  };
  const configFile = configIn(root) ?? path.join(root, CONFIG_NAME);
  const config = configText(options);
  parseProject(config, configFile);
  await create(configFile, config);
  await create(...gitignoreOf(root));

  const project = await loadProject(configFile);
  for (const target of project.targets.slice(0, 1)) {
    const first = isDevice(target.platform) ? FIRST_DEVICE_SCENARIO : FIRST_SCENARIO;
    await create(path.join(target.scenariosDirectory, 'app-opens.yaml'), first);
    // One job for each platform, as a second target of one is mostly another deployment.
    const targets = [...Map.groupBy(project.targets, ({ platform }) => platform).values()].flatMap(
      (alike) => alike.slice(0, 1),
    );
    const secrets = new Set(targets.flatMap((one) => (one.secrets === 'any' ? [] : one.secrets)));
    const workflow = ciWorkflow(options.ci, project, options.ci === 'github' ? targets : [target], [
      ...secrets,
    ]);
    await create(workflow.path, workflow.text);
    console.log(`\nFor CI:\n${workflow.notes.map((note) => `- ${note}`).join('\n')}`);
  }
  console.log('\nNext: `reins run` replays the scenario, and `reins open` records more.');
}
