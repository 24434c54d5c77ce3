// Lends the WebGL context of either of three's renderers to a backend.

import type { ContextHost } from '../../backend/webgl2/context.js';

/** The methods that the state caches of both renderers have. */
export interface StateCache {
  pixelStorei(name: number, value: number | boolean): void;
  useProgram(program: null): void;
}

/** Every texel format of the core is a multiple of this many bytes. */
const UNPACK_ALIGNMENT = 4;

/** `getState` is called at each use, because a restored context has a new cache. */
export function createContextHost<State extends StateCache>(
  gl: WebGL2RenderingContext,
  getState: () => State,
  enableColorWrites: (state: State) => void,
): ContextHost {
  return {
    gl,
    resetUncachedState() {
      const state = getState();
      enableColorWrites(state);
      state.pixelStorei(gl.UNPACK_ALIGNMENT, UNPACK_ALIGNMENT);
      state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false);
      state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false);
      // three then sets the uniforms of its next draw again, with any resource that the backend has replaced.
      state.useProgram(null);
    },
  };
}
