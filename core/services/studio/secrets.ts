import { type Environment, loadEnvironment } from '../../project/project.ts';
import { UserError } from '../../base/errors.ts';
import { Masker } from '../../engine/evidence/masking/masker.ts';
import { SecretStore } from './secret-store.ts';
import { Bindings, declaredSecrets, secretNamesIn } from '../../engine/session/bindings.ts';
import type { AccessForm } from './calls/access.ts';
import type { SecretView } from './calls/state.ts';
import type { OpenProject } from './open-project.ts';
import type { Store } from './store.ts';
import type { Workspace } from './workspace.ts';

/** The system's store of credentials. */
export interface Keychain {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

/** Where the open flow's secrets come from: memory first, then the environment, then the keychain. */
export class Secrets {
  readonly masker = new Masker();
  readonly #store: Store;
  readonly #workspace: Workspace;
  readonly #keychain: Keychain | undefined;
  readonly #byProject = new Map<string, SecretStore>();
  readonly #signIns = new Map<string, string>();
  #ruled: { key: string; masker: Masker } | undefined;
  #environment: Environment = process.env;

  constructor(store: Store, workspace: Workspace, keychain: Keychain | undefined) {
    this.#store = store;
    this.#workspace = workspace;
    this.#keychain = keychain;
  }

  of(project: OpenProject): SecretStore {
    const { root, target } = project;
    const secrets = this.#byProject.get(root) ?? new SecretStore(() => this.#currentMasker());
    this.#byProject.set(root, secrets);
    secrets.declared = target ? declaredSecrets(target) : [];
    return secrets;
  }

  /** What the user has typed, or had remembered, for the project in that folder. */
  knownIn(root: string): Map<string, string> {
    const secrets = this.#byProject.get(root);
    return new Map([...(secrets?.fromEnvironment ?? []), ...(secrets?.held ?? [])]);
  }

  /** Changes how the target in use gets into its site. The credentials among that stay in memory. */
  editAccess(project: OpenProject, typed: AccessForm | undefined): string[] {
    const secrets = typed ? project.editAccess(typed) : new Map<string, string>();
    for (const [name, value] of secrets) {
      this.of(project).held.set(name, value);
      this.masker.learn(value);
    }
    return [...secrets.keys()];
  }

  /** Reads the project's `.env` again. */
  async environmentOf(project: OpenProject): Promise<Environment> {
    this.#environment = await loadEnvironment([project.root]);
    const { target } = project;
    const declared = target
      ? new Bindings(target, this.#environment).secretValues([])
      : new Map<string, string>();
    for (const name of this.of(project).declared) {
      const remembered = declared.get(name) ?? this.#keychain?.get(keyOf(project, name));
      if (remembered) declared.set(name, remembered);
    }
    this.of(project).fromEnvironment = declared;
    declared.forEach((value) => this.masker.learn(value));
    this.publish();
    return this.#environment;
  }

  /** Adds the secrets that the flow uses and that have a value to the config, as the CLI needs them there. */
  declare(): void {
    const project = this.#workspace.requireProject();
    const names = this.#views().filter(({ held }) => held !== 'nowhere');
    if (project.target && !project.view.fault)
      project.declareSecrets(names.map(({ name }) => name));
  }

  /** Asks for the values that `user` needs and nothing holds. Undefined when the user declines. */
  async bindingsFor(
    user: unknown,
    project = this.#workspace.requireProject(),
  ): Promise<Bindings | undefined> {
    const used = secretNamesIn(user);
    const environment = await this.environmentWith(used, project);
    if (!environment) return undefined;
    project.declareSecrets(used);
    return new Bindings(project.requireTarget(), environment);
  }

  /** The same for secrets by their names, as an environment that has them. */
  async environmentWith(used: string[], project: OpenProject): Promise<Environment | undefined> {
    const environment = await this.environmentOf(project);
    const { held } = this.of(project);
    const valueOf = (name: string): string | undefined =>
      held.get(name) || environment[name] || this.#keychain?.get(keyOf(project, name));
    const names = used.filter((name) => !valueOf(name));
    if (names.length > 0) {
      const { answer, values = {} } = await this.#store.ask({ kind: 'secrets', names });
      if (answer !== 'provide') return undefined;
      for (const name of names) if (values[name]) held.set(name, values[name]);
      this.publish();
    }
    return { ...environment, ...Object.fromEntries(used.map((name) => [name, valueOf(name)])) };
  }

  /** The browser's state after a sign-in that was made by hand. */
  signIn(name: string): string | undefined {
    const key = keyOf(this.#workspace.requireProject(), `sign-in ${name}`);
    return this.#signIns.get(key) ?? this.#keychain?.get(key);
  }

  /** In the keychain, or where there is none, in memory. */
  keepSignIn(name: string, state: string): void {
    const key = keyOf(this.#workspace.requireProject(), `sign-in ${name}`);
    this.#signIns.set(key, state);
    this.#keychain?.set(key, state);
  }

  remember(name: string): void {
    const project = this.#workspace.requireProject();
    const value = this.of(project).held.get(name);
    if (!this.#keychain || value === undefined)
      throw new UserError(`${name} cannot be put in a keychain here.`);
    this.#keychain.set(keyOf(project, name), value);
    this.publish();
  }

  publish(): void {
    this.#store.set({ secrets: this.#views() });
  }

  /** With the rules of the open target and flow. */
  #currentMasker(): Masker {
    const { project, flow } = this.#workspace;
    const rules = [project?.target?.redact, flow?.loaded.scenarios[0]?.redact];
    const key = JSON.stringify(rules);
    if (this.#ruled?.key !== key)
      this.#ruled = { key, masker: this.masker.with(rules[0]).with(rules[1]) };
    return this.#ruled.masker;
  }

  #views(): SecretView[] {
    const { project, flow } = this.#workspace;
    if (!project || !flow) return [];
    return secretNamesIn(flow.loaded.scenarios).map((name): SecretView => {
      const [inMemory, inKeychain] = [
        this.of(project).held.get(name),
        this.#keychain?.get(keyOf(project, name)),
      ];
      if (inMemory !== undefined)
        return { name, held: inMemory === inKeychain ? 'keychain' : 'memory' };
      if (this.#environment[name]) return { name, held: 'environment' };
      return { name, held: inKeychain ? 'keychain' : 'nowhere' };
    });
  }
}

function keyOf({ root }: OpenProject, name: string): string {
  return JSON.stringify([root, name]);
}
