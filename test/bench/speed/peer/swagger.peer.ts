import { expect, test } from '@playwright/test';

test('Try an API', async ({ page }) => {
  const named = (role, name) => page.getByRole(role, { name, exact: true });
  await page.goto('/');
  await named('button', 'Authorize').click();
  await named('textbox', 'auth-basic-username').fill('staff');
  await named('textbox', 'auth-basic-password').fill(process.env.SHOP_PASSWORD);
  await named('button', 'Apply credentials').click();
  await expect(named('heading', 'Authorized')).toBeVisible();
  await named('button', 'Close').click();
  await page.getByText('Search the teas').click();
  await named('button', 'Try it out').click();
  await named('textbox', 'name').fill('Sencha');
  await page.locator('.parameters select').selectOption({ label: 'green' });
  await named('button', 'Execute').click();
  await expect(page.locator('.request-url pre')).toContainText('/teas?name=Sencha&kind=green');
  await expect(page.locator('.live-responses-table .highlight-code pre')).toContainText(
    'green Sencha',
  );
  await named('button', 'Clear').click();
  await named('button', 'Cancel').click();
  await expect(named('button', 'Try it out')).toBeVisible();
  await expect(page.locator('.live-responses-table')).toBeHidden();
});
