import type { Selector } from './selector.ts';

export interface SnapshotQuery {
  /**
   * Allows a partial snapshot, in which these selectors match just as in the whole one. Its other
   * elements may be blank.
   */
  only?: Selector[];
  /** CSS selectors to try, besides those in `only`. */
  css?: string[];
  /** Allows a partial snapshot that holds this element's surroundings, for its fingerprint. */
  around?: string;
  /** Elements that a partial snapshot must hold in full. */
  refs?: string[];
  /** Likewise for the element with the focus. */
  focused?: boolean;
  /** Keeps every element that a pointer can reach, if only as a blank with its frame. */
  outline?: boolean;
  /** Lets selectors reach the hidden file inputs, checkboxes and radio buttons too. */
  hiddenFields?: boolean;
  /** Allows a partial snapshot that holds what is in or near the viewport. */
  inView?: boolean;
  /** Adds what a step's effect is read from: `detail`, and in a whole snapshot `shapes`. */
  detail?: boolean;
  /** Gives each canvas the text that it may show. */
  drawn?: boolean;
}
