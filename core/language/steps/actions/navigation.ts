import { UserError } from '../../../base/errors.ts';
import { defineStep, type StepContext } from '../definition.ts';
import { fields, list, mapOf, nothing, positiveCount, text, webAddress } from '../schema/fields.ts';
import { Unmet } from '../waiting/screen.ts';

/** Leaving the page would cut off a write of the last action, such as a sign-in. */
function onceWritten<Args>(
  leave: (args: Args, context: StepContext) => Promise<void>,
): typeof leave {
  return async (args, context) => {
    const { app, screen, progress, previous } = context;
    if (previous !== undefined && !app.device)
      await screen.poll(async (isLast) => {
        const { unanswered } = await app.activity('draw', progress.timeout);
        return unanswered && !isLast
          ? new Unmet(unanswered, () => new UserError(unanswered))
          : null;
      }, progress.renewed());
    await leave(args, context);
  };
}

export const navigate = defineStep({
  description: "Opens an http(s) address, or one relative to the app's.",
  example: '/cart',
  short: { verb: 'open', takes: 'URL', args: (_sel, address) => address },
  schema: webAddress,
  needs: () => ['navigation'],
  subject: (address) => address,
  run: onceWritten((address, { app }) => app.navigate(address)),
});

export const back = defineStep({
  description:
    "Goes back one page. On Android it presses Back, and on iOS it taps the navigation bar's back button.",
  example: '{}',
  short: { takes: '', args: () => ({}), forModels: {} },
  schema: nothing,
  run: onceWritten((_args, { app }) => app.back()),
});

export const reload = defineStep({
  description: 'Loads the page again.',
  example: '{}',
  schema: nothing,
  needs: () => ['navigation'],
  run: onceWritten((_args, { app }) => app.reload()),
});

export const forward = defineStep({
  description: 'Goes forward one page.',
  example: '{}',
  schema: nothing,
  needs: () => ['navigation'],
  run: onceWritten((_args, { app }) => app.forward()),
});

export const relaunch = defineStep({
  description:
    "Starts the app again and keeps its data. On web it opens the app's address in the same tab. `env` needs a device, and `args` iOS.",
  example: '{}',
  schema: fields({ env: mapOf(text).optional(), args: list(text).optional() }, { example: '{}' }),
  needs: ({ env, args }) =>
    args?.length ? ['ios'] : Object.keys(env ?? {}).length > 0 ? ['device'] : [],
  run: onceWritten(async (more, { app, services }) => {
    await app.relaunch(more);
    await services.awaitReadiness();
  }),
});

export const setViewport = defineStep({
  description: 'Resizes the page.',
  example: '{ width: 390, height: 844 }',
  schema: fields({ width: positiveCount, height: positiveCount }),
  needs: () => ['tabs'],
  subject: ({ width, height }) => `${width}×${height}`,
  run: (size, { app }) => app.resize(size),
});
