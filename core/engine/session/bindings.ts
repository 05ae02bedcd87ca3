import type { Environment } from '../../project/project.ts';
import type { Target } from '../../project/target.ts';
import { UserError } from '../../base/errors.ts';
import { bindTokens } from '../../language/steps/schema/embedding.ts';
import { type Token, tokensOf } from '../../language/steps/schema/tokens.ts';

export type Vars = ReadonlyMap<string, string>;

export function secretNamesIn(value: unknown): string[] {
  const secrets = tokensOf(value).filter(({ namespace }) => namespace === 'secrets');
  return [...new Set(secrets.map(({ name }) => name))];
}

export function declaredSecrets({ secrets }: Target): string[] {
  return secrets === 'any' ? [] : secrets;
}

/** What `${secrets.*}` and `${vars.*}` stand for. */
export class Bindings {
  readonly #target: Target;
  readonly #environment: Environment;

  constructor(target: Target, environment: Environment) {
    this.#target = target;
    this.#environment = environment;
  }

  /** One that also knows these secrets, declared or not. */
  with(held: ReadonlyMap<string, string>): Bindings {
    const { secrets } = this.#target;
    return new Bindings(
      { ...this.#target, secrets: secrets === 'any' ? secrets : [...secrets, ...held.keys()] },
      { ...this.#environment, ...Object.fromEntries(held) },
    );
  }

  /** One that also knows what those targets declare. */
  also(others: [name: string, Target][]): Bindings {
    if (others.length === 0) return this;
    const targets = [...others.map(([, other]) => other), this.#target];
    const secrets = this.#target.secrets === 'any' ? 'any' : targets.flatMap(declaredSecrets);
    const vars = Object.fromEntries(targets.flatMap((one) => Object.entries(one.vars)));
    return new Bindings({ ...this.#target, secrets, vars }, this.#environment);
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
      'set it in an earlier step, in run.vars in the config, or with --var',
    );
  }

  /** `vars` are those that steps have set. */
  valueOf(token: Token, vars?: Vars): string {
    const set = token.namespace === 'vars' ? vars?.get(token.name) : undefined;
    if (set !== undefined) return set;
    const fault = this.undeclared(token);
    if (fault) throw fault;
    if (token.namespace === 'vars') return this.#target.vars[token.name] ?? '';
    const value = this.#environment[token.name];
    if (value) return value;
    throw new UserError(
      `The secret ${token.name} is not set.`,
      `set the environment variable ${token.name}, or put it in a .env file`,
    );
  }

  /** The data with its tokens replaced. */
  bind<Value>(value: Value, vars?: Vars): Value {
    return bindTokens(value, (token) => this.valueOf(token, vars));
  }
}
