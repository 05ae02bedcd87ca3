import { isDevice } from '../project/config/device-settings.ts';
import type { Target } from '../project/target.ts';
import type { Backend } from '../engine/driver.ts';
import { ApiBackend } from './fake/screenless-backend.ts';
import { FakeBackend } from './fake/fake-backend.ts';

/** One for each browser, or kind of device, that these forms of one target name. */
export async function backendsFor(
  target: Target,
  forms: Target[] = [target],
): Promise<[Backend, ...Backend[]]> {
  if (target.platform === 'fake') return [new FakeBackend(() => [])];
  if (target.platform === 'api') return [new ApiBackend()];
  if (isDevice(target.platform)) {
    const [{ deviceBackends }, { toolchainFor }] = await Promise.all([
      import('./device/device-backend.ts'),
      import('./toolchain-for.ts'),
    ]);
    return deviceBackends(await toolchainFor(target.platform, target.device), target, forms);
  }
  const { WebBackend } = await import('./web/browser-backend.ts');
  const [first, ...others] = new Set(forms.flatMap(({ browser }) => browser.engines));
  return [new WebBackend(target, first), ...others.map((engine) => new WebBackend(target, engine))];
}
