import { describe, expect, onTestFinished, test } from 'vitest';
import { projectFor } from '../ai/projects.ts';
import { act, check, DONE } from '../ai/stand-ins.ts';
import { expectRefusal } from '../../hosts/cli/cli.ts';
import { button, NO_ADB, title, useTools } from '../../drivers/devices/devices.ts';
import { APP_ID } from '../../drivers/devices/stand-ins/phone.ts';

describe.skipIf(NO_ADB).each(['android', 'ios'])('on a stand-in for %s', (platform) => {
  const tools = useTools(platform);
  const project = async (script) => {
    const phone = await tools.plug();
    phone.app = () => {
      const heading = title('Unpaid');
      return [heading, button('Pay', { onTap: () => (heading.label = 'Paid') })];
    };
    return { phone, ...(await projectFor({ platform, app: { id: APP_ID } }, script)) };
  };

  test('an agent saves a test, and a run refuses the device while the agent holds it', async () => {
    const { reins } = await project();
    onTestFinished(() => reins('device', 'stop'));
    const ref = /(e\d+) button "Pay"/.exec((await reins('device', 'start')).stdout)[1];
    expectRefusal(
      await reins('flow', `tap ${ref}`, 'assert @title text Paid', '--save', 'scenarios/pay.yaml'),
      0,
      'ok 2/2',
      'saved',
    );
    expectRefusal(await reins('run'), 2, 'held by `reins device`');
  });

  test('a model records a goal', async () => {
    const { reins, read } = await project([
      ({ ref }) => [act('tap', ref('"Pay"')), check('text', ref('@title'), 'Paid'), DONE],
    ]);
    expectRefusal(await reins('record', '--goal', 'Pay'), 0, 'Saved');
    expect(read('scenarios/pay.yaml')).toContain('text: { sel: { id: title }, equals: Paid }');
  });
});
