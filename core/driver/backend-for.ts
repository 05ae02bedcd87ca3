import type { Target } from '../config/target.ts';
import { UserError } from '../element/errors.ts';
import type { Backend } from './driver.ts';
import { FakeBackend } from './fake/fake-backend.ts';

export async function backendFor(
  target: Target,
  engine = target.browser.engines[0],
): Promise<Backend> {
  if (target.platform === 'fake') return new FakeBackend(() => []);
  if (target.platform !== 'web') {
    throw new UserError(
      `Reins has no driver for ${target.platform} targets.`,
      'a web target, or --backend fake',
    );
  }
  const { WebBackend } = await import('./web/web-backend.ts');
  return new WebBackend(target, engine);
}
