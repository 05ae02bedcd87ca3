// Steps that reach behind the screen: the app's mail, and its network.
import { quote } from '../../element/describe.ts';
import { UserError } from '../../../base/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { compileRegex } from '../../element/patterns.ts';
import { defineStep } from '../definition.ts';
import { fields, filledText, list, positive, regex, someOf, text } from '../schema/fields.ts';
import { mock } from '../requests.ts';
import type { Mail } from '../services.ts';

const MAIL_POLL_S = 1;

export const email = defineStep({
  description:
    "Waits for a new message in the target's mailbox, and stores what `bodyMatches` finds in it: the first group, or else all of the match. Mail from before the preceding action is passed over, as is mail that an earlier step took.",
  example:
    '{ match: { to: qa@example.com }, extract: { var: code, bodyMatches: "\\\\d{6}" }, timeout: 30 }',
  isScreenless: true,
  schema: fields({
    match: fields({
      to: text.optional(),
      subject: text.optional(),
      subjectMatches: regex.optional(),
    }).superRefine(someOf('to', 'subject', 'subjectMatches')),
    extract: fields({ var: filledText, bodyMatches: regex }),
    timeout: positive,
  }),
  isCheck: true,
  subject: ({ match }) => inlineYaml(match),
  sets: ({ extract }) => [extract.var],
  async run({ match, extract }, context) {
    const { progress, services, screen } = context;
    const fits = ({ to, subject }: Mail): boolean =>
      (match.to ?? to) === to &&
      (match.subject ?? subject) === subject &&
      compileRegex(match.subjectMatches ?? '').test(subject);
    const order = ({ receivedAt, id }: Mail): string => `${receivedAt}\0${id}`;
    for (;;) {
      const isLast = progress.expired;
      const arrived = await services.newMail();
      const [newest] = arrived.filter(fits).sort((a, b) => (order(a) < order(b) ? 1 : -1));
      if (newest) {
        const found = compileRegex(extract.bodyMatches).exec(newest.body);
        services.takeMail(newest);
        if (found) return context.setVar(extract.var, found[1] ?? found[0]);
        throw new UserError(
          `The body of ${quote(newest.subject, screen.conceal)} does not match /${extract.bodyMatches}/.`,
        );
      }
      if (isLast) {
        const others = arrived
          .slice(0, 5)
          .map(({ to, subject }) => `\n  ${quote(subject, screen.conceal)} to ${to}`);
        throw new UserError(
          `No such mail came${screen.waited}.${others.length > 0 ? ' New mail:' : ''}${others.join('')}`,
        );
      }
      progress.note('the mail');
      await progress.sleep(MAIL_POLL_S);
    }
  },
});

export const setMocks = defineStep({
  description: "Replaces all of the scenario's mocks.",
  example: '[{ match: { path: /api/teas }, respond: { status: 503 } }]',
  schema: list(mock),
  needs: () => ['network'],
  subject: (mocks) => mocks.map(({ match }) => inlineYaml(match)).join(', '),
  run: (mocks, { app }) => app.setMocks(mocks),
});
