import { implement, type Router } from '@orpc/server';
import { agent } from './calls.ts';
import type { Agents } from './agents.ts';

export function agentRouter(parts: { agents: Agents }): Router<typeof agent, Record<never, never>> {
  const os = implement(agent);
  return os.router({
    frame: os.frame.handler(({ input }) => parts.agents.frame(input.after)),
  });
}
