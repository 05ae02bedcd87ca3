import { UserError } from '../../base/errors.ts';

export interface Location {
  file: string;
  line: number;
  column: number;
}

export interface Problem extends Location {
  severity: 'error' | 'warning';
  message: string;
}

export function formatProblem({ file, line, column, severity, message }: Problem): string {
  return `${file}:${line}:${column}: ${severity === 'warning' ? 'warning: ' : ''}${message}`;
}

export function errorsIn(problems: Problem[]): Problem[] {
  return problems.filter(({ severity }) => severity === 'error');
}

/** Files that do not load. The message holds every problem, a line each. */
export class LoadError extends UserError {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super([...new Set(errorsIn(problems).map(formatProblem))].join('\n'));
    this.problems = problems;
  }
}
