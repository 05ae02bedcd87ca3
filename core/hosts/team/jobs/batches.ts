interface Waiting<Input, Output> extends PromiseWithResolvers<Output> {
  input: Input;
}

/**
 * Calls that come while their key is being served are served together next, so a busy server
 * needs fewer statements for each. `serve` answers in the order of its inputs.
 */
export function inBatches<Input, Output>(
  serve: (inputs: Input[]) => Promise<Output[]>,
): (key: string, input: Input) => Promise<Output> {
  const lines = new Map<string, Waiting<Input, Output>[]>();
  async function drain(key: string, line: Waiting<Input, Output>[]): Promise<void> {
    while (line.length > 0) {
      const batch = line.splice(0);
      await serve(batch.map(({ input }) => input)).then(
        (outputs) => batch.forEach(({ resolve }, at) => resolve(outputs[at] as Output)),
        (error: unknown) => batch.forEach(({ reject }) => reject(error)),
      );
    }
    lines.delete(key);
  }
  return (key, input) => {
    const [call, line] = [{ input, ...Promise.withResolvers<Output>() }, lines.get(key)];
    if (line) line.push(call);
    else {
      const first = [call];
      lines.set(key, first);
      void drain(key, first);
    }
    return call.promise;
  };
}
