import { implement, type Router } from '@orpc/server';
import { codeOfFlow, type ExportParts, verifyFlow, writeCode } from './export.ts';
import { importTests, type ConvertParts } from './handlers.ts';
import { conversions } from './calls.ts';

export function convertRouter(
  parts: ConvertParts & ExportParts,
): Router<typeof conversions, Record<never, never>> {
  const os = implement(conversions);
  return os.router({
    code: os.code.handler(({ input }) => codeOfFlow(parts.workspace, input.emitter)),
    verify: os.verify.handler(({ input }) => verifyFlow(parts, input.emitter)),
    write: os.write.handler(({ input }) => writeCode(parts.workspace, input.emitter, input.text)),
    import: os.import.handler(({ input }) => importTests(parts, input.files)),
  });
}
