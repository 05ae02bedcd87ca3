import { expect, test } from '@playwright/test';

test('Edit an order', async ({ page }) => {
  const named = (role, name) => page.getByRole(role, { name });
  await page.goto('/');
  await named('textbox', 'Kind').fill('Oolong');
  await named('button', 'Search').click();
  await expect(page.getByTestId('count')).toHaveText('12 orders');
  await named('link', 'Order 112').click();
  await named('link', 'Edit').click();
  await named('textbox', 'Note').fill('Leave it at the door');
  await named('textbox', 'Street').fill('1 Example Street');
  await named('combobox', 'Tea').selectOption('Matcha');
  await named('checkbox', 'Gift').check();
  await named('button', 'Save').click();
  await expect(page.getByTestId('tea')).toHaveText('Matcha');
  await named('link', 'All orders').click();
  await expect(named('cell', 'Leave it at the door')).toBeVisible();
});
