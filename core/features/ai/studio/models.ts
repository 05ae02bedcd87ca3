import { Model } from '../../../services/model/model.ts';
import { modelSettingsOf } from '../../../services/model/settings.ts';
import { loadEnvironment } from '../../../project/project.ts';
import { messageOf } from '../../../base/errors.ts';
import { type ModelForm, modelForm, type ModelView } from './calls.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Keychain } from '../../../services/studio/secrets.ts';
import { readUserData, writeUserData } from '../../../services/studio/user-data.ts';

const FILE = 'model.json';

/** A key goes only to the address that it was entered for, whatever a project's config names. */
const entryFor = ({ provider = 'anthropic', baseUrl = '' }: Record<string, unknown>): string =>
  JSON.stringify(['model', provider, baseUrl]);

const filledIn = (form: ModelForm): Record<string, string> =>
  Object.fromEntries(Object.entries(form).filter(([, value]) => value !== ''));

/** The user's own choice of a model. A project's `ai` settings are stronger. */
export class Models {
  readonly #parts: StudioParts;
  readonly #keychain: Keychain | undefined;
  readonly #held = new Map<string, string>();

  constructor(parts: StudioParts, keychain: Keychain | undefined) {
    this.#parts = parts;
    this.#keychain = keychain;
  }

  async view(): Promise<ModelView> {
    const { target } = this.#parts.workspace.project ?? {};
    const form = this.#form;
    return {
      ...form,
      key: this.#keyFor(form) ? (this.#keychain ? 'keychain' : 'memory') : null,
      overridden: Object.keys(form).filter((name) => target?.ai[name] !== undefined),
      fault: await this.open().then(() => null, messageOf),
      secrets: target && target.secrets !== 'any' ? target.secrets : [],
    };
  }

  save({ key, ...form }: ModelForm & { key: string }): void {
    modelSettingsOf(filledIn(form));
    writeUserData(FILE, form);
    if (key !== '') (this.#keychain ?? this.#held).set(entryFor(form), key);
  }

  async open(sendsPictures = true): Promise<Model> {
    const { workspace, secrets } = this.#parts;
    const { root, target } = workspace.project ?? {};
    const settings = { ...filledIn(this.#form), ...target?.ai };
    const environment = await loadEnvironment(root === undefined ? [] : [root]);
    const key = this.#keyFor(settings);
    if (key) delete environment.ANTHROPIC_BASE_URL;
    return Model.open({
      settings,
      target: this.#parts.workspace.project?.target,
      environment,
      masker: secrets.masker,
      key,
      sendsPictures,
    });
  }

  get #form(): ModelForm {
    return readUserData(FILE, modelForm) ?? modelForm.parse({});
  }

  #keyFor(settings: Record<string, unknown>): string | undefined {
    return (this.#keychain ?? this.#held).get(entryFor(settings));
  }
}
