// What a scenario would say to repeat a request of the app's, to answer it, or to expect it.
import { apiUrlOf } from '../settings.ts';
import type { Target } from '../../../project/target.ts';
import { JSON_TYPE } from '../contract/openapi.ts';
import { parseJson } from '../../../language/steps/schema/json.ts';
import type { Exchange, Mock } from '../../../language/steps/requests.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';

export function mockOf({ method, path, status, responseHeaders, responseBody }: Exchange): Mock {
  const type = responseHeaders['content-type'];
  const respond = {
    status: status ?? 503,
    headers: type ? { 'content-type': type } : undefined,
    body: responseBody || undefined,
  };
  return asLiteral({ match: { method, path }, respond });
}

export function assertionOf({ method, path, status }: Exchange): Step {
  return asLiteral({ assert: [{ request: { method, path, status: status ?? undefined } }] });
}

/** It has none of the request's credentials. Those of `api.headers` take their place. */
export function setUpStepOf(
  { method, url, status, requestHeaders, requestBody }: Exchange,
  target: Target,
): Step {
  const base = target.api.url === undefined ? URL.parse(target.url)?.origin : apiUrlOf(target);
  const type = requestHeaders['content-type'];
  const json = JSON_TYPE.test(type ?? '') ? parseJson(requestBody ?? '') : undefined;
  const content =
    typeof json === 'object' && json
      ? { json }
      : requestBody && { headers: type ? { 'content-type': type } : undefined, body: requestBody };
  return asLiteral({
    http: {
      method,
      url: base && url.startsWith(`${base}/`) ? url.slice(base.length) : url,
      ...content,
      status: status ?? undefined,
    },
  });
}
