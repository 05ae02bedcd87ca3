import { expect, runCli, test } from './fixtures/index.ts';
import { deadAddress } from './fixtures/projects.ts';

test('--port serves the Studio there, and a second one is refused @browser-only', async ({
  studio,
}) => {
  const { port } = new URL(await deadAddress());
  await studio.launch(['--port', port]);
  expect(new URL(studio.page.url()).port).toBe(port);
  const second = await runCli(['open', '--no-launch', '--port', port], { env: studio.env });
  expect(second).toMatchObject({ code: 2, stdout: '' });
  expect(second.stderr).toMatch(new RegExp(`^Port ${port} is in use.*another --port`, 's'));
});
