// Steps on the API behind the screen. The session carries them out.
import {
  credentialsIn,
  httpArgs,
  negativeArgs,
  publishArgs,
  replayArgs,
  requestTitle,
  schemaFilesIn,
  toolArgs,
  type HttpArgs,
} from './fields.ts';
import { defineStep } from '../../../language/steps/definition.ts';
import { ON_API } from './services.ts';

export const http = defineStep<HttpArgs>({
  description:
    "Sends a request from the runner, unmocked, to a `url` or an `op` of the OpenAPI document, with `params`, `query`, `headers` and one of `json`, `form`, `multipart` and `body`. With `cookies: true` it [shares the browser's cookies](code.md#call-the-app-as-the-signed-in-user). It fails on a transport error, after 30 s of silence, on another `status` (without one, on a 4xx or 5xx), on a `check` or, with `op` or `contract: true`, on a breach of the contract. `save` and `saveBody` set variables, and `undo` is sent when the scenario ends. With `timeout`, a GET or HEAD is repeated until all holds.",
  example:
    '{ op: reserveTray, json: { cells: 24 }, status: 201, save: { tray: $.id }, undo: { op: releaseTray, params: { id: "${vars.tray}" } } }',
  ...ON_API,
  endpoint: ({ url }) => url,
  schemaFiles: schemaFilesIn,
  boundLater: ['undo'],
  needs: ({ cookies }) => (cookies ? ['cookies'] : []),
  schema: httpArgs,
  subject: requestTitle,
  sets: ({ saveBody, save = {} }) => [...(saveBody ? [saveBody] : []), ...Object.keys(save)],
  credentials: (args) => [args, args.undo ?? {}].flatMap(credentialsIn),
  run: async (args, { services }) => (await services.addOn('api')).http(args),
});

export const negative = defineStep({
  description:
    'Sends up to `max` (25) requests of `op` that each break one rule of its schema, and then a valid one. Each of the first must get 400, 415 or 422. `save` and `undo` serve every request that is accepted.',
  example:
    '{ op: reserveTray, save: { tray: $.id }, undo: { op: releaseTray, params: { id: "${vars.tray}" } } }',
  ...ON_API,
  boundLater: ['undo'],
  schema: negativeArgs,
  subject: ({ op }) => op,
  sets: ({ save = {} }) => Object.keys(save),
  run: async (args, { services }) => (await services.addOn('api')).negative(args),
});

export const replay = defineStep({
  description:
    "Sends a HAR file's requests to the API again, and will `compare` each answer's `status`, `shape` (the default) or `body`, apart from the paths in `ignore`. Values at the paths in `carry` replace the recorded ones in later requests. A method that changes data needs `writes: true`.",
  example: '{ har: checkout.har, match: { pathMatches: ^/api/ }, carry: [$.id], writes: true }',
  ...ON_API,
  schema: replayArgs,
  subject: ({ har }) => har,
  run: async (args, { services }) => (await services.addOn('api')).replay(args),
});

export const publish = defineStep({
  description: "Sends `json` or `body` to a topic of the target's broker.",
  example: '{ topic: trays/watered, json: { id: 7 } }',
  ...ON_API,
  schema: publishArgs,
  subject: ({ topic }) => topic,
  run: async (args, { services }) => (await services.addOn('api')).publish(args),
});

export const tool = defineStep({
  description:
    "Runs `specmatic`, `pact`, `schemathesis` or a plugin's tool. It passes when there are cases and all of them pass.",
  example: '{ name: specmatic }',
  ...ON_API,
  schema: toolArgs,
  subject: ({ name }) => name,
  sets: (args) => (args.with?.mode === 'mock' ? ['mockUrl'] : []),
  run: async (args, { services }) => (await services.addOn('api')).tool(args),
});
