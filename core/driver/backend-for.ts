import type { Target } from '../config/target.ts';
import type { Backend } from './driver.ts';
import { FakeBackend } from './fake/fake-backend.ts';

export async function backendFor(target: Target): Promise<Backend> {
  if (target.platform === 'fake') return new FakeBackend(() => []);
  const { WebBackend } = await import('./web/web-backend.ts');
  return new WebBackend(target);
}
