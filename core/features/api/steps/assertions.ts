import { messageArgs, schemaFilesIn } from './fields.ts';
import { defineAssertion } from '../../../language/steps/definition.ts';
import { fields, glob, list } from '../../../language/steps/schema/fields.ts';
import { fitsExchange, requestMatcher, wasSent } from '../../../language/steps/requests.ts';
import { hasUpperBound } from '../../../language/steps/assertions/compare.ts';
import { countRequests } from '../../../language/steps/assertions/network.ts';
import { ON_API } from './services.ts';

export const message = defineAssertion({
  description:
    "A message that passes each `check` has come on the topic since the scenario began, or as many as `count` says. `save` reads the newest. Retained messages and the scenario's own do not count.",
  example: '{ topic: "trays/${vars.tray}/reserved", check: [{ at: $.cells, equals: 24 }] }',
  ...ON_API,
  subject: ({ topic }) => topic,
  sets: ({ save = {} }) => Object.keys(save),
  schemaFiles: schemaFilesIn,
  schema: messageArgs,
  needsQuiet: ({ count = {} }) => typeof count === 'number' || hasUpperBound(count),
  judge: async (args, { services }) => (await services.addOn('api')).message(args),
});

export const contract = defineAssertion({
  description: 'Some request matches, and the answer to each that does keeps the OpenAPI document.',
  example: '{ pathMatches: ^/api/ }',
  ...ON_API,
  schema: requestMatcher,
  readsBodies: (matcher) => ({ matcher }),
  needs: () => ['network'],
  needsQuiet: () => true,
  async judge(matcher, { app, conceal, services }) {
    const log = await app.exchanges(true);
    const bound = matcher.count === undefined ? { atLeast: 1 } : { equals: matcher.count };
    const matches = log.filter((one) => fitsExchange(matcher, one));
    const breaches = new Set(await (await services.addOn('api')).breachesIn(matches));
    if (breaches.size > 0) return ['The traffic breaks the contract', ...breaches].join('\n  ');
    const fits = matcher.count === 0 ? wasSent : fitsExchange;
    return countRequests(log, matcher, bound, conceal, fits);
  },
});

export const drift = defineAssertion({
  description:
    'The routes in `api.source` are those of the OpenAPI document. `ignore` takes globs of a path, or of a method and a path.',
  example: '{ ignore: [/health, "POST /debug/*"] }',
  ...ON_API,
  schema: fields({ ignore: list(glob).optional() }),
  judge: async ({ ignore = [] }, { services }) => (await services.addOn('api')).drift(ignore),
});
