import type { z } from 'zod';
import { fields, filledText, list, oneOf, oneOrMore } from '../../language/steps/schema/fields.ts';

export const notifySchema = list(
  fields(
    {
      url: filledText,
      // An unknown format only warns, as a notification never alters a verdict.
      format: filledText.optional(),
      on: oneOrMore(oneOf(['failure', 'always', 'change', 'recovery', 'start'])).optional(),
      targets: oneOrMore(filledText).optional(),
    },
    { example: '{ url: "${secrets.SLACK_WEBHOOK}" }' },
  ),
);

export type NotifySettings = z.output<typeof notifySchema>;
