import type { Answered } from '../../../engine/session/send-request.ts';
import { answerBreaches, breachesIn, type ContractOperation } from '../contract/openapi.ts';
import { UserError } from '../../../base/errors.ts';
import type { HttpArgs } from '../steps/fields.ts';
import { withWait } from '../../../language/steps/waiting/judge.ts';
import type { Call } from './call.ts';
import { fitsStatus, objectionsTo, shown } from './checks.ts';
import { prepare, type Sender } from './requests.ts';

const REPEAT_AFTER_S = 0.25;

export async function runHttp(args: HttpArgs, call: Call): Promise<void> {
  const { progress, screen, services } = call.context;
  const classes = [args.status ?? []].flat().map((one) => String(one)[0]);
  const expectsRefusal = classes.length > 0 && classes.every((one) => one === '4');
  const { target, bindings, masker, vars } = call.owner;
  const sender: Sender = {
    target,
    bindings,
    masker,
    vars,
    locate: (names) => services.locateUploads(names),
  };
  const { outgoing, operation } = await prepare(args, sender, expectsRefusal);
  if (args.cookies) outgoing.jar = call.context.app;
  if (args.timeout && !/^(GET|HEAD)$/.test(outgoing.method))
    throw new UserError(`\`timeout\` repeats the request, and ${args.op} is a ${outgoing.method}.`);
  const mayRepeat = (): boolean => args.timeout !== undefined && !progress.expired;
  for (;;) {
    const exchange = await call.send(outgoing, !classes.includes('3')).catch((error: unknown) => {
      if (!mayRepeat()) throw error;
    });
    const faults = exchange && (await faultsOf(exchange, operation, args, call));
    if (faults?.length === 0) return;
    if (faults && !mayRepeat())
      throw new UserError(
        withWait(
          (operation ? `${operation.id}: ` : '') +
            faults.map((fault, at) => (at > 0 ? `${fault}.` : fault)).join('\n'),
          args.timeout ? screen.waited : '',
        ),
      );
    await progress.sleep(REPEAT_AFTER_S);
  }
}

async function faultsOf(
  exchange: Answered,
  operation: ContractOperation | undefined,
  args: HttpArgs,
  call: Call,
): Promise<string[]> {
  const { services, screen } = call.context;
  const { status, responseBody: body, responseHeaders: headers } = exchange;
  const [isWanted, isDone] = [fitsStatus(args.status, status), fitsStatus('2xx', status)];
  // Beside a refusal that is wanted, `save` and `undo` are there in case it is accepted after all.
  const unsaved = isDone || (isWanted && !call.hasUndo) ? call.save(args.save, body) : [];
  if (args.saveBody !== undefined && (isWanted || isDone)) call.context.setVar(args.saveBody, body);
  const left = isDone ? await call.journalUndo(operation, status) : [];
  const wanted = [args.status ?? 'below 400'].flat().join(' or ');
  if (!isWanted)
    return [
      `Expected status ${wanted}, but it is ${status} ${shown(body, screen.conceal)}`,
      ...left,
    ];
  const breaches = !(args.contract ?? operation)
    ? []
    : operation
      ? answerBreaches(operation, exchange)
      : await breachesIn([exchange], call.owner.target, call.owner.bindings);
  return [
    ...breaches.map((breach) => `The answer breaks the contract: ${breach}`),
    ...unsaved,
    ...left,
    ...(await objectionsTo(args.check, { body, headers }, screen.conceal, services)),
  ];
}
