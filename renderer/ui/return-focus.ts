import { useState } from 'react';

/** For an overlay without a trigger: on closing, the focus goes back to where it was. */
export function useReturnFocus(): (closing: Event) => void {
  const [opener] = useState(document.activeElement);
  return (closing) => {
    closing.preventDefault();
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
  };
}
