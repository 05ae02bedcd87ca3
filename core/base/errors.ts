/** A fault that the user can mend. It is shown with its remedy and never with a stack trace. */
export class UserError extends Error {
  readonly remedy: string | undefined;

  constructor(message: string, remedy?: string) {
    super(message);
    this.remedy = remedy;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What went wrong and, on a line of its own, what to try. */
export function explainError(error: unknown): string {
  const remedy = error instanceof UserError ? error.remedy : undefined;
  return remedy ? `${messageOf(error)}\nTry: ${remedy}` : messageOf(error);
}

/** What `explainError` gave, without its last line of advice. */
export function withoutRemedy(explained: string): string {
  return explained.replace(/\nTry: .*$/, '');
}
