// The entry of the script that is written beside exported Playwright tests.
import '../../features/api/add.ts';

export { ExportedTest } from '../../features/convert/exported/exported-test.ts';
export { later } from '../../features/convert/exported/literals.ts';
export { escaped } from '../../language/steps/schema/embedding.ts';
