// Which tabs are on their way to another page. Firefox lets the old one answer and take input meanwhile.

export interface NavigationEvent {
  context?: string | null;
  navigation?: string | null;
  response?: { status: number };
}

const ENDINGS =
  /^browsingContext\.(navigation(Committed|Failed|Aborted)|fragmentNavigated|downloadWillBegin)$|^network\.(fetchError|responseCompleted)$/;

export class Navigations {
  readonly #pending = new Map<unknown, PromiseWithResolvers<void> & { id: unknown }>();

  note(method: string, { context, navigation, response }: NavigationEvent): void {
    const pending = this.#pending.get(context);
    if (method === 'browsingContext.navigationStarted')
      return void this.#pending.set(context, {
        ...(pending ?? Promise.withResolvers<void>()),
        id: navigation,
      });
    const isRedirect = response !== undefined && /^30[12378]$/.test(String(response.status));
    const hasEnded = ENDINGS.test(method) && navigation === pending?.id && !isRedirect;
    if (!hasEnded && method !== 'browsingContext.contextDestroyed') return;
    this.#pending.delete(context);
    pending?.resolve();
  }

  /** Undefined for a tab that is on no way. */
  arrival(context: string): Promise<void> | undefined {
    return this.#pending.get(context)?.promise;
  }

  abandon(): void {
    for (const { resolve } of this.#pending.values()) resolve();
    this.#pending.clear();
  }
}
