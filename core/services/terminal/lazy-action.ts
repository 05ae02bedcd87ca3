type Action = (...given: never[]) => Promise<number | void>;

/** A command's action, whose code loads when it runs. A number that it gives is the exit code. */
export function lazily(load: () => Promise<Action>): (...given: unknown[]) => Promise<void> {
  return async (...given) => {
    // Commander adds the command itself after the arguments and the options.
    const code = await (await load())(...(given.slice(0, -1) as never[]));
    if (typeof code === 'number') process.exitCode = code;
  };
}
