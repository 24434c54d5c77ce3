// dist/png.js, which is loaded only for a 16-bit PNG.

export { decode } from 'fast-png';
