import { Bot } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { api } from '../host/host.ts';
import { paint } from '../mirror/frames.ts';
import { useStudio } from '../state/studio.ts';
import { Empty } from '../ui/Empty.tsx';
import './ai.css';

const PAUSE_MS = 100;

async function watch(canvas: HTMLCanvasElement, signal: AbortSignal): Promise<void> {
  for (let after = -1; !signal.aborted;) {
    const frame = await api.agent.frame({ after }, { signal });
    if (frame) await paint(canvas, frame.picture);
    after = frame?.sequence ?? after;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}

export function AgentPage(): ReactNode {
  const agent = useStudio((state) => state.agent);
  if (!agent)
    return (
      <Empty
        icon={Bot}
        title="The agent's session has ended"
        hint="The next one that an agent opens in this project shows here."
      />
    );
  return (
    <section className="pane" aria-label="Agent" data-pane>
      <div className="pane-bar">
        <h2>A coding agent is driving {agent.target}</h2>
        <small>You are watching. Your input does not reach the app.</small>
      </div>
      <div className="app-map">
        <AgentScreen />
        <aside className="scroll" tabIndex={0} aria-label="Its steps">
          <h3>Its steps</h3>
          {agent.steps.length === 0 && <p className="muted">None yet.</p>}
          <ol className="step-titles">
            {agent.steps.map((title, at) => (
              <li key={at}>{title}</li>
            ))}
          </ol>
        </aside>
      </div>
    </section>
  );
}

function AgentScreen(): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const watching = new AbortController();
    // It fails only once this page, or the connection, has gone.
    watch(canvas.current!, watching.signal).catch(() => undefined);
    return () => watching.abort();
  }, []);
  return <canvas ref={canvas} role="img" aria-label="The agent's screen" />;
}
