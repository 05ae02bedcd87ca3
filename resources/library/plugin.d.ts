// What a module under `plugins:` exports, by default or by name.

type Maybe<Value> = Value | Promise<Value>;

export interface PluginContext {
  signal: AbortSignal;
  /** Keeps the target's host policy, and follows redirects. */
  fetch(
    url: string,
    init?: { method?: string; headers?: Record<string, string>; body?: string },
  ): Promise<Response>;
  /** Throws unless the host policy allows an address that is handed to another program. */
  vet: (url: string) => Promise<void>;
  /** The scenario's variables. */
  vars: Map<string, string>;
  /** An empty folder for artifacts. */
  dir: string;
  /** The project's folder. */
  root: string;
  api: { url?: string; openapi?: string; headers: Record<string, string> };
  /** Runs the work when the scenario ends. */
  defer: (work: () => unknown) => void;
}

export interface ToolResult {
  checks: { name: string; ok: boolean; message?: string }[];
  /** Text files in `dir`. They are masked, and kept as evidence. */
  artifacts?: string[];
}

export interface Tool<Args = Record<string, unknown>> {
  /** The JSON Schema of a step's `with`. */
  schema: object;
  /** Throws, saying what to install, if the tool cannot run. */
  probe(root: string): unknown;
  run(args: Args, context: PluginContext): Maybe<ToolResult>;
  /** Arguments that test the fixture of `reins conformance`. */
  example?(fixture: { url: string; openapi: string; pact: string }): Args;
}

export interface Connection {
  /** Resolves once the broker has acknowledged it. `+` stands for one level, and `#` for the rest. */
  subscribe(filter: string, onMessage: (topic: string, payload: string) => void): Promise<void>;
  publish(topic: string, payload: string): Promise<void>;
  close(): Promise<void>;
}

export interface Broker {
  /** Such as `kafka`, for an `api.broker` that starts with `kafka://`. */
  protocols: string[];
  connect(url: string, context: PluginContext): Promise<Connection>;
  /** The address of a broker on loopback, for `reins conformance`. */
  example?(context: PluginContext): Maybe<string>;
}

export interface Plugin {
  name: string;
  apiVersion: 1;
  tools?: Record<string, Tool<object>>;
  broker?: Broker;
  /** Gives a part of the graph: `reins schema fragment`. */
  evidence?(context: PluginContext): Maybe<object>;
  /** Gives the steps for an operation of the graph, in place of the `http` step that is proposed. */
  lower?(operation: { id: string }, proposed: object): object[] | undefined;
  /** Gives intent for a goal, in place of a model: `reins schema intent`. */
  planner?(goal: string, vocabulary: string[], context: PluginContext): Maybe<object[]>;
  /** Gives what is wrong with a scenario. */
  lint?(scenario: object): Maybe<string[]>;
  /** Answers in place of the provider, with a value that fits the JSON Schema. */
  model?(
    question: { system: string; messages: { role: string; text: string }[]; schema: object },
    context: PluginContext,
  ): unknown;
}
