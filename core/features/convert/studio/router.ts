import { implement, type Router } from '@orpc/server';
import { codeOfFlow, importTests, type ConvertParts } from './handlers.ts';
import { conversions } from './calls.ts';

export function convertRouter(
  parts: ConvertParts,
): Router<typeof conversions, Record<never, never>> {
  const os = implement(conversions);
  return os.router({
    code: os.code.handler(({ input }) => codeOfFlow(parts.workspace, input.emitter)),
    import: os.import.handler(({ input }) => importTests(parts, input.files)),
  });
}
