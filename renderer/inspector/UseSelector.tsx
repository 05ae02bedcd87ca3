import { Replace } from 'lucide-react';
import type { ReactNode } from 'react';
import { orderlessKey, type Selector } from '../../core/language/element/selector.ts';
import { stepSelectors } from '../../core/language/steps/step.ts';
import { isEditable } from '../commands/handler.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { retarget } from '../steps/actions.ts';
import { nameOfPlace, stepIn } from '../steps/places.ts';
import { Button } from '../ui/Button.tsx';
import { useInspector } from './store.ts';

/** Puts the selector into the selected step, if that has one. */
export function UseSelector({ selector }: { selector: Selector }): ReactNode {
  const place = useView((view) => view.selectedPlace);
  const isPast = useInspector((state) => state.past !== null);
  const present = useStudio((state) => {
    const step = isEditable(state) && stepIn(place);
    const [main] = step ? stepSelectors(step) : [];
    return main && orderlessKey(main.selector);
  });
  if (!place || !present || isPast) return null;
  const isInner = place.list.length > 3 || place.list[0] === 'interrupts';
  const name = isInner ? 'the selected step' : nameOfPlace([...place.list, place.index]);
  if (present === orderlessKey(selector))
    return <small className="use-selector">Used in {name}</small>;
  return (
    <Button className="use-selector" icon={Replace} onClick={() => retarget(place, selector)}>
      Use in {name}
    </Button>
  );
}
