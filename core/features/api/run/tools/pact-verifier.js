// Runs as a process of its own, as Pact's native core prints by itself and cannot be cancelled.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** @typedef {{ description: string, file: string, provider: string, value?: unknown, module?: string, exported: string }} Case */

/** @param {string} text */
const parse = (text) => /** @type {unknown} */ (JSON.parse(text));

const { library, cases, results } =
  /** @type {{ library: string, cases: Case[], results: string }} */ (
    parse(process.env.PACT_JOB ?? '')
  );
/** @type {(name: string) => typeof import('@pact-foundation/pact')} */
const load = createRequire(results);
const { MessageProviderPact } = load(library);

/** @param {Case} one */
async function provide({ value, module, exported }) {
  if (!module) return value;
  const { [exported]: made } = await /** @type {Promise<Record<string, unknown>>} */ (
    import(module)
  );
  return typeof made === 'function' ? /** @type {() => unknown} */ (made)() : made;
}

/** @param {unknown} error */
function mismatchesIn(error) {
  const text = error instanceof Error ? error.message : String(error);
  try {
    const { errors } =
      /** @type {{ errors: { mismatch: { message?: string, mismatches?: { path?: string, mismatch: string }[] } }[] }} */ (
        parse(text)
      );
    return errors
      .flatMap(
        ({ mismatch: { message, mismatches } }) =>
          mismatches?.map(({ path = '', mismatch }) => `${path} ${mismatch}`) ?? message,
      )
      .join('\n');
  } catch {
    return text;
  }
}

const checks = [];
for (const one of cases) {
  const { description: name, provider, file } = one;
  const verifier = new MessageProviderPact({
    provider,
    pactUrls: [file],
    logLevel: 'warn',
    messageProviders: { [name]: () => provide(one) },
  });
  checks.push(
    await verifier.verify().then(
      () => ({ name, ok: true }),
      (error) => ({ name, ok: false, message: mismatchesIn(error) }),
    ),
  );
}
writeFileSync(results, JSON.stringify(checks));
process.exit();
