import { negativeCases, validRequest, type Case } from '../contract/mutations.ts';
import type { Answered } from '../../../engine/session/send-request.ts';
import { openApiOf } from '../contract/openapi.ts';
import { UserError } from '../../../base/errors.ts';
import type { NegativeArgs } from '../steps/fields.ts';
import type { Call } from './call.ts';
import { fitsStatus, shown } from './checks.ts';
import { prepare } from './requests.ts';
import { concludeRows } from './rows.ts';

const REFUSALS = [400, 415, 422];

export async function runNegative(
  { op, as, save, max = 25, ...given }: NegativeArgs,
  call: Call,
): Promise<void> {
  const { owner, context } = call;
  const operation = (await openApiOf(owner.target, owner.bindings)).named(op);
  const valid = validRequest(operation, given);
  if (valid.json === undefined && operation.body?.required)
    throw new UserError(`No valid JSON body could be made for ${op}.`, 'give one as `json`');
  const cases = negativeCases(operation, valid).take(max).toArray();
  if (cases.length === 0)
    throw new UserError(`The contract gives ${op} no rule that a request could break.`);

  const attempt = async (one: Case): Promise<Answered & { told: string }> => {
    const { outgoing } = await prepare(
      { op, as, params: one.params, json: one.json, body: one.body },
      owner,
      one !== valid,
    );
    const exchange = await call.send(outgoing);
    const left = fitsStatus('2xx', exchange.status)
      ? [
          ...call.save(save, exchange.responseBody),
          ...(await call.journalUndo(operation, exchange.status)),
        ]
      : [];
    if (one === valid && left.length > 0) throw new UserError(`${op}: ${left.join('\n')}.`);
    return {
      ...exchange,
      told: [`${exchange.status} ${shown(exchange.responseBody, owner.masker.text)}`, ...left].join(
        '. ',
      ),
    };
  };
  const answers = [];
  for (const one of cases) answers.push({ name: one.title, ...(await attempt(one)) });
  // Last, as the server might otherwise refuse the others for repeating its name.
  const control = await attempt(valid);
  const isAnyAccepted = answers.some(({ status }) => fitsStatus('2xx', status));
  if (!isAnyAccepted && !fitsStatus('2xx', control.status))
    throw new UserError(
      `${op}: The valid request must succeed, but it got ${control.told}.`,
      'give it as `params` and `json`',
    );
  if (operation.method === 'POST' && !call.hasUndo && !owner.target.api.disposable)
    context.report.warnings.push(`Whatever ${op} created stays, as the step has no \`undo\`.`);
  const rows = answers.map(({ name, status, told }) => ({
    name,
    ok: REFUSALS.includes(status),
    message: `Expected 400, 415 or 422, but it is ${told}`,
  }));
  concludeRows('negative', op, rows, context);
}
