import type { Environment } from '../config/project.ts';
import type { Target } from '../config/target.ts';
import { UserError } from '../element/errors.ts';
import { type Step, step } from '../steps/step.ts';
import { interpolate, mapStrings, type Token, tokensIn } from '../steps/tokens.ts';

export function tokensOf(value: unknown): Token[] {
  const tokens: Token[] = [];
  mapStrings(value, (text) => String(tokens.push(...tokensIn(text))));
  return tokens;
}

export function secretNamesIn(value: unknown): string[] {
  const secrets = tokensOf(value).filter(({ namespace }) => namespace === 'secrets');
  return [...new Set(secrets.map(({ name }) => name))];
}

/** What `${secrets.*}` and `${vars.*}` stand for. */
export class Bindings {
  readonly #target: Target;
  readonly #environment: Environment;

  constructor(target: Target, environment: Environment) {
    this.#target = target;
    this.#environment = environment;
  }

  /** The values of the declared secrets, and of those that `user` names. */
  secretValues(user: unknown): Map<string, string> {
    const { secrets } = this.#target;
    const names = secrets === 'any' ? secretNamesIn(user) : secrets;
    return new Map(
      names.flatMap((name) => (this.#environment[name] ? [[name, this.#environment[name]]] : [])),
    );
  }

  /** Why the config gives this token no value, whatever the environment holds. */
  undeclared({ namespace, name }: Token): UserError | undefined {
    const { secrets, vars } = this.#target;
    if (namespace === 'secrets') {
      if (secrets === 'any' || secrets.includes(name)) return undefined;
      return new UserError(
        `The secret ${name} is not declared.`,
        `add it to run.secrets in the config`,
      );
    }
    if (namespace === 'vars' && Object.hasOwn(vars, name)) return undefined;
    return new UserError(
      `\${${namespace}.${name}} has no value.`,
      'add it to run.vars in the config',
    );
  }

  valueOf(token: Token): string {
    const fault = this.undeclared(token);
    if (fault) throw fault;
    if (token.namespace === 'vars') return this.#target.vars[token.name] ?? '';
    const value = this.#environment[token.name];
    if (value) return value;
    throw new UserError(
      `The secret ${token.name} is not set.`,
      `set the environment variable ${token.name}, or put ${token.name}=… in a .env file`,
    );
  }

  /** The step with its tokens replaced, and its values checked again. */
  bind(written: Step): Step {
    const result = step.safeParse(
      mapStrings(written, (text) => interpolate(text, (token) => this.valueOf(token))),
    );
    if (result.success) return result.data;
    const faults = result.error.issues.map(
      ({ path, message }) => `"${String(path.at(-1))}" ${message}`,
    );
    throw new UserError(`With its \${…} values filled in, ${faults.join('; ')}.`);
  }
}
