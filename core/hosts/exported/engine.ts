// The entry of the script that is written beside exported Playwright tests.
// Those tests run on the user's Node, which may be as old as 20.
import 'core-js/es/array/from-async';
import 'core-js/es/iterator';
import 'core-js/es/map/group-by';
import 'core-js/es/promise/with-resolvers';
import 'core-js/es/set';
import '../../features/api/add.ts';

export { ExportedTest } from '../../features/convert/exported/exported-test.ts';
export { later } from '../../features/convert/exported/literals.ts';
export { escaped } from '../../language/steps/schema/embedding.ts';
