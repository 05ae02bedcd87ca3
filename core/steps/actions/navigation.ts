import { z } from 'zod';
import { defineStep } from '../definition.ts';
import { fields, filledText } from '../fields.ts';

/** `back: {}` and a bare `back:` mean the same. */
const nothing = z.preprocess((value) => value ?? {}, fields({}, { example: '{}' }));

const OTHER_SCHEME = /^\s*(?!https?:)[a-z][a-z\d+.-]*:/i;

export const navigate = defineStep({
  description: "Opens an http(s) address, or one relative to the app's.",
  example: '/cart',
  schema: filledText.refine(
    (address) => !OTHER_SCHEME.test(address),
    'must start with http:// or https://, or be relative to the app, such as /cart',
  ),
  needs: () => ['navigation'],
  subject: (address) => address,
  run: (address, { app }) => app.navigate(address),
});

export const back = defineStep({
  description: 'Goes back one page.',
  example: '{}',
  schema: nothing,
  run: (_args, { app }) => app.back(),
});

export const reload = defineStep({
  description: 'Loads the page again.',
  example: '{}',
  schema: nothing,
  needs: () => ['navigation'],
  run: (_args, { app }) => app.reload(),
});
