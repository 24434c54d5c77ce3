// Reports the core's warning about a field's settings.

import type { Core } from '../wasm/module.js';

export class WarningLogger {
  #previousWarning = '';

  /** Logs the current warning to the console, unless it is the same as at the previous call. */
  log(core: Core): void {
    const warning = core.heap.readString(core.api.sward_get_warning(core.field));
    if (warning && warning !== this.#previousWarning) console.warn(`Sward: ${warning}`);
    this.#previousWarning = warning;
  }
}
