// The only code in the page's own world: no other world sees its timers, promises and drawing. It
// runs before the page's scripts, adds no name, and later calls no built-in that they could have replaced.
import './canvas-watch.ts';
import './work-watch.ts';
