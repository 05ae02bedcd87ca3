import { describeElement } from '../../element/describe.ts';
import { isEnabled } from '../../element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { atKeys, defineStep } from '../definition.ts';
import { fields, filledText, flag, oneOrMore } from '../schema/fields.ts';
import { actOn } from '../waiting/receipt.ts';
import { Unmet } from '../waiting/screen.ts';
import { selector } from '../schema/selector-schema.ts';
import { deliverTap } from './pointer.ts';

export const upload = defineStep({
  description:
    "Gives files to a file input, hidden or not, or to whatever opens the chooser. With `drop: true`, it drops them on the element. Paths start from the scenario's file and stay inside the project.",
  example: '{ sel: { label: Attach a photo }, files: [files/cup.png] }',
  schema: fields({ sel: selector, files: oneOrMore(filledText), drop: flag.optional() }),
  needs: ({ drop }) => (drop ? ['files', 'fileDrops'] : ['files']),
  selectors: atKeys('sel'),
  async run({ sel, files, drop }, context) {
    const { app, screen, services, progress, report } = context;
    const paths = await services.locateUploads([files].flat());
    if (drop) {
      const { element, point } = await actOn(sel, { input: 'direct' }, context);
      report.actuations.push({ gesture: 'upload', points: [point], target: element.identifier });
      return app.dropFiles(point, paths);
    }
    const found = await screen.poll(async () => {
      const element = await screen.findOne(sel, true);
      if (element instanceof Unmet) return element;
      if (element.attributes.type === 'file')
        return isEnabled(element) ? element : screen.unfit(element, 'is disabled');
      await app.takeFileChooser();
      const target = await screen.aimAt(element);
      return target instanceof Unmet ? target : deliverTap(target, context);
    });
    if ('ref' in found) {
      report.actuations.push({ gesture: 'upload', points: [], target: found.identifier });
      return app.setFiles(found.ref, paths);
    }

    const silence = `${describeElement(found.element, screen.conceal)} opened no file chooser${screen.waited}.`;
    const input = await screen.poll(
      async () =>
        (await app.takeFileChooser()) ?? new Unmet('a file chooser', () => new UserError(silence)),
      progress.renewed(),
    );
    await app.setFiles(input, paths);
  },
});
