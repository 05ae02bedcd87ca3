import { UserError } from '../element/errors.ts';

/** For the calls that need a capability which a driver lacks. Preflight keeps scenarios from them. */
export async function lacking(): Promise<never> {
  throw new UserError('This target cannot do that.');
}

/** The calls of a driver that only a browser answers. */
export class WithoutBrowser {
  readonly navigate = lacking;
  readonly reload = lacking;
  readonly forward = lacking;
  readonly tabs = lacking;
  readonly switchTab = lacking;
  readonly closeTab = lacking;
  readonly resize = lacking;
  readonly attributeOf = lacking;
  readonly takeFileChooser = lacking;
  readonly setFiles = lacking;
  readonly downloads = lacking;
  readonly setMocks = lacking;
  readonly observe = lacking;
  readonly signedInState = lacking;

  async fenceIn(): Promise<void> {}

  async listensToKeys(): Promise<boolean> {
    return false;
  }
}
