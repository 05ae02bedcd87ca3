export interface DrawnOption {
  ref: string;
  label: string;
  selected: boolean;
  disabled: boolean;
  value: string | null;
  /** Its text, line by line. */
  lines: string[];
}

/** The list of a select that the page draws itself. */
export interface OpenList {
  multiple: boolean;
  /** Those that are drawn now, which in a virtual list are few. */
  options: DrawnOption[];
  /** The lines of text that the select shows, its choice among them. */
  shown: string[];
  /** Changes as the list scrolls or grows. */
  place: string;
}
