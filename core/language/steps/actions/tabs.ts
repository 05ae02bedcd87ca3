import { quote } from '../../element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { compileRegex } from '../../element/patterns.ts';
import { defineStep } from '../definition.ts';
import { exactlyOne, fields, integer, nothing, regex } from '../schema/fields.ts';
import { Unmet } from '../waiting/screen.ts';

export const switchTab = defineStep({
  description:
    'Waits for the one tab or popup with that `urlMatches`, `titleMatches` or `index`, and goes on in it. When it closes, its opener becomes current.',
  example: '{ urlMatches: /invoice }',
  schema: fields({
    urlMatches: regex.optional(),
    titleMatches: regex.optional(),
    index: integer.optional(),
  }).superRefine(exactlyOne('urlMatches', 'titleMatches', 'index')),
  needs: () => ['tabs'],
  subject: (args) => inlineYaml(args),
  async run({ urlMatches, titleMatches, index }, { app, screen }) {
    const pattern = compileRegex(urlMatches ?? titleMatches ?? '');
    const { id } = await screen.poll(async () => {
      const tabs = await app.tabs();
      const [match, another] = tabs.filter((tab) =>
        index === undefined
          ? pattern.test(urlMatches ? tab.url : tab.title)
          : tab === tabs.at(index),
      );
      if (match && !another) return match;
      const listed = tabs.map(
        ({ title, url }, at) => `\n  ${at}: ${quote(title, screen.conceal)} ${url}`,
      );
      const fault = `${match ? 'Several tabs match' : 'No tab matches'}${screen.waited}. Open:`;
      return new Unmet('one such tab', () => new UserError(fault + listed.join('')));
    });
    await app.switchTab(id);
  },
});

export const closeTab = defineStep({
  description: 'Closes the current tab, and goes on in its opener.',
  example: '{}',
  schema: nothing,
  needs: () => ['tabs'],
  run: (_args, { app }) => app.closeTab(),
});
