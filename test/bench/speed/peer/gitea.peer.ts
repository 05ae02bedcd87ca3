import { expect, test } from '@playwright/test';

test('Open an issue', async ({ page }) => {
  const named = (role, name) => page.getByRole(role, { name, exact: true });
  await page.goto(process.env.APP_URL);
  await page.getByRole('textbox', { name: 'Username or Email Address' }).fill('tester');
  await page.getByRole('textbox', { name: 'Password' }).fill(process.env.PASSWORD);
  await named('button', 'Sign In').click();
  await named('link', 'New Issue').click();
  await named('textbox', 'Title').fill('The cart is empty');
  await named('textbox', 'Leave a comment').fill('Add a tea first');
  await named('button', 'Create Issue').click();
  await expect(page.getByRole('heading', { name: 'The cart is empty' })).toBeVisible();
  await named('link', 'shop').click();
  await expect(named('link', 'README.md').first()).toBeVisible();
});
