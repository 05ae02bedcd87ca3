// Steps that reach behind the screen: the app's server, its mail, its network.
import { quote } from '../../element/describe.ts';
import { messageOf, UserError } from '../../element/errors.ts';
import { inlineYaml } from '../../element/inline-yaml.ts';
import { compileRegex } from '../../element/patterns.ts';
import { defineStep } from '../definition.ts';
import { fields, filledText, list, mapOf, positive, regex, someOf, text } from '../fields.ts';
import { mock, statusCode } from '../requests.ts';
import type { Mail } from '../services.ts';
import { webAddress } from './navigation.ts';

const ANSWER_LIMIT_S = 30;
const REPEAT_AFTER_S = 0.25;
const MAIL_POLL_S = 1;

export interface Reply {
  status: number;
  body: string;
}

/** A request of the runner's own, which the app's mocks and log never see. */
export async function send(url: string, init: RequestInit, signal: AbortSignal): Promise<Reply> {
  try {
    const limit = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_LIMIT_S * 1000)]);
    const response = await fetch(url, { ...init, signal: limit });
    return { status: response.status, body: await response.text() };
  } catch (error) {
    signal.throwIfAborted();
    const { name, cause } = error as Error & { cause?: { code?: string } };
    const reason =
      name === 'TimeoutError'
        ? `no answer within ${ANSWER_LIMIT_S} s`
        : messageOf(cause ?? error) || cause?.code;
    throw new UserError(`${init.method ?? 'GET'} ${url} failed: ${reason}.`);
  }
}

export const http = defineStep({
  description:
    'Sends a request from the runner, unmocked and unlogged, following redirects. `url` may be relative to the app. It fails on a transport error, after 30 s of silence, or on another `status`. `saveBody` names a variable. With `timeout`, a GET or HEAD is repeated until the status comes.',
  example:
    '{ method: POST, url: /api/reset, headers: { content-type: application/json }, body: "{}", status: 204 }',
  schema: fields({
    url: webAddress,
    method: filledText.optional(),
    headers: mapOf(text).optional(),
    body: text.optional(),
    status: statusCode.optional(),
    saveBody: filledText.optional(),
    timeout: positive.optional(),
  })
    .refine(
      ({ timeout, status, method = 'GET' }) => !timeout || (status && /^(get|head)$/i.test(method)),
      '`timeout` repeats the request, so it needs a `status`, and GET or HEAD.',
    )
    .refine(
      ({ body, method = 'GET' }) => body === undefined || !/^(get|head)$/i.test(method),
      'A `body` needs a `method` that takes one, such as POST.',
    ),
  subject: ({ method = 'GET', url }) => `${method} ${url}`,
  sets: ({ saveBody }) => (saveBody ? [saveBody] : []),
  credentials: ({ headers = {} }) =>
    Object.entries(headers).flatMap(([name, value]) =>
      /^((proxy-)?authorization|cookie|x-api-key|x-auth-token)$/i.test(name) ? [value] : [],
    ),
  async run({ url, method = 'GET', headers, body, status, saveBody, timeout }, context) {
    const { progress, services, screen } = context;
    const address = URL.parse(url, services.appUrl || undefined)?.href;
    if (!address) throw new UserError(`${quote(url, screen.conceal)} is not a web address.`);
    const init = { method: method.toUpperCase(), headers, body };
    const mayRepeat = (): boolean => timeout !== undefined && !progress.expired;
    for (;;) {
      const reply = await send(address, init, progress.signal).catch((error: unknown) => {
        if (!mayRepeat()) throw error;
      });
      if (reply && reply.status === (status ?? reply.status)) {
        return saveBody === undefined ? undefined : context.setVar(saveBody, reply.body);
      }
      if (reply && !mayRepeat()) {
        const seen = `${reply.status} ${quote(reply.body, screen.conceal, 300)}`;
        throw new UserError(
          `Expected status ${status}, but it is ${seen}${timeout ? screen.waited : ''}.`,
        );
      }
      await progress.sleep(REPEAT_AFTER_S);
    }
  },
});

export const email = defineStep({
  description:
    "Waits for a new message in the target's mailbox, and stores what `bodyMatches` finds in it: the first group, or else all of the match. Mail from before the preceding action is passed over, as is mail that an earlier step took.",
  example:
    '{ match: { to: qa@example.com }, extract: { var: code, bodyMatches: "\\\\d{6}" }, timeout: 30 }',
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
