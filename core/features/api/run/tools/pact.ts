import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Tool, ToolResult } from '../../../../../resources/library/plugin.d.ts';
import { displayPath, readUserFile } from '../../../../base/files.ts';
import { UserError } from '../../../../base/errors.ts';
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { parseJson } from '../../../../language/steps/schema/json.ts';
import { finish, packageFolder, start, caseOf, objectOf, TEXT } from './programs.ts';
import verifierSource from './pact-verifier.js?raw';

const PACKAGE = '@pact-foundation/pact';
const LOG = 'pact.log';

interface Args {
  files: string[];
  /** By the description of a message. */
  messages: Record<string, { var?: string; module?: string; export?: string }>;
}

export const pact: Tool<Args> = {
  schema: objectOf(
    {
      files: { type: 'array', items: TEXT },
      messages: {
        type: 'object',
        additionalProperties: objectOf(
          { var: TEXT, module: TEXT, export: TEXT },
          { oneOf: [{ required: ['var'] }, { required: ['module'] }] },
        ),
      },
    },
    { required: ['files', 'messages'] },
  ),
  probe: (root) => packageFolder(PACKAGE, root),
  example: (fixture) => ({ files: [fixture.pact], messages: { 'a thing': { var: 'thing' } } }),
  async run({ files, messages }, context) {
    const { root, dir, vars } = context;
    const cases = [];
    for (const file of files.map((name) => path.resolve(root, name))) {
      const written = parseJson(await readUserFile(file));
      const key = isMap(written) && Array.isArray(written.messages) ? 'messages' : 'interactions';
      if (!isMap(written) || !Array.isArray(written[key]))
        throw new UserError(`${displayPath(file)} is no pact.`);
      for (const message of written[key] as { description: string }[]) {
        const { description } = message;
        const {
          var: name = '',
          module,
          export: exported = 'default',
        } = messages[description] ?? {};
        if (!module && !vars.has(name))
          throw new UserError(
            `Nothing provides "${description}".`,
            'map it to a saved `var` or a `module` under `messages`',
          );
        // The verifier gives one verdict for a file, so each message gets a file of its own.
        const single = path.join(dir, `${cases.length}.json`);
        await writeFile(single, JSON.stringify({ ...written, [key]: [message] }));
        const source = module
          ? { module: pathToFileURL(path.resolve(root, module)).href, exported }
          : { value: parseJson(vars.get(name) ?? '') ?? vars.get(name) };
        cases.push({
          description,
          file: single,
          provider: (written.provider as { name?: string } | undefined)?.name,
          ...source,
        });
      }
    }
    const results = path.join(dir, 'results.json');
    const env = {
      ELECTRON_RUN_AS_NODE: '1',
      PACT_DO_NOT_TRACK: 'true',
      PACT_JOB: JSON.stringify({ library: packageFolder(PACKAGE, root), cases, results }),
    };
    const child = start(
      { command: process.execPath, args: ['--input-type=module', '--eval', verifierSource], env },
      context,
    );
    await finish(child, LOG, context);
    const checks = parseJson(await readFile(results, 'utf8').catch(() => '')) as
      ToolResult['checks'] | undefined;
    return { checks: checks ?? [caseOf(child, 'pact')], artifacts: [LOG] };
  },
};
