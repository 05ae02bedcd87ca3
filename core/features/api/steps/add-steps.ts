import { addAssertions } from '../../../language/steps/assertion.ts';
import { addSteps } from '../../../language/steps/step.ts';
import { http, negative, publish, replay, tool } from './actions.ts';
import { contract, drift, message } from './assertions.ts';

declare module '../../../language/steps/step.ts' {
  interface AddedSteps {
    http: typeof http;
    negative: typeof negative;
    replay: typeof replay;
    publish: typeof publish;
    tool: typeof tool;
  }
}
declare module '../../../language/steps/assertion.ts' {
  interface AddedAssertions {
    contract: typeof contract;
    message: typeof message;
    drift: typeof drift;
  }
}

export function addApiSteps(): void {
  addSteps({ http, negative, replay, publish, tool });
  addAssertions({ contract, message, drift });
}
