import { UserError } from '../base/errors.ts';
import type { Activity, InputAim, QuietPurpose, Receipt } from '../language/steps/app.ts';
import type { TreeWatch } from './tree-watch.ts';

/** For the calls that need a capability which a driver lacks. Preflight keeps scenarios from them. */
export async function lacking(): Promise<never> {
  throw new UserError('This target cannot do that.');
}

/** The calls of a driver that only a browser answers. */
export abstract class WithoutBrowser {
  protected abstract readonly watch: TreeWatch;
  readonly navigate = lacking;
  readonly reload = lacking;
  readonly forward = lacking;
  readonly tabs = lacking;
  readonly switchTab = lacking;
  readonly closeTab = lacking;
  readonly resize = lacking;
  readonly evaluate = lacking;
  readonly cookiesFor = lacking;
  readonly keepCookies = lacking;
  readonly attributeOf = lacking;
  readonly takeFileChooser = lacking;
  readonly setFiles = lacking;
  readonly dropFiles = lacking;
  readonly selectableText = lacking;
  readonly selectRange = lacking;
  readonly downloads = lacking;
  readonly setMocks = lacking;
  readonly observe = lacking;
  readonly signedInState = lacking;

  activity(purpose: QuietPurpose, patience: number): Promise<Activity> {
    return this.watch.activity(purpose, patience);
  }

  expectInput(aim: InputAim): Promise<boolean> {
    return this.watch.expectInput(aim);
  }

  async receipt(): Promise<Receipt> {
    return 'arrived';
  }

  expectText(): Promise<void> {
    return this.watch.expectText();
  }

  isTextTaken(): Promise<boolean> {
    return this.watch.isTextTaken();
  }

  async storedValues(): Promise<never[]> {
    return [];
  }

  async seesRequests(): Promise<boolean> {
    return true;
  }

  async fenceIn(): Promise<void> {}

  async listenersOf(): Promise<string[]> {
    return [];
  }
}
