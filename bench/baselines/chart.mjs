// Usage: node chart.mjs <lines.jsonl >speed.svg
// Charts the grass's GPU time without MSAA from the JSON lines of run.mjs and sward-bench.

import { readFileSync } from 'node:fs';

const VIEWS = ['walk', 'drive', 'above'];
/** Pairs of a look and the baseline method that it is compared with. */
const ROWS = [
  ['meadow', 'blades'],
  ['blades', 'blades'],
  ['tufts', 'tufts'],
  ['tufts-lod', 'tufts-lod'],
  ['cards', 'cards'],
];
const SERIES = [
  ['published method', '#9a9a94'],
  ['Sward in three.js', '#8fbf4d'],
  ['Sward, native', '#2f6b1f'],
];
const [WIDTH, MARGIN_LEFT, MARGIN_TOP, BAR_HEIGHT, ROW_HEIGHT] = [720, 90, 64, 16, 66];

const results = readFileSync(0, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

function getMeanGpuMs(key, name) {
  const timesMs = VIEWS.map(
    (view) => results.find((line) => line[key] === name && line.view === view && line.msaa === 1)?.grass.gpuMs,
  );
  if (timesMs.includes(undefined))
    throw new Error(`the input needs a line with ${key} '${name}' and msaa 1 for each of ${VIEWS.join(', ')}`);
  return timesMs.reduce((sum, time) => sum + time) / timesMs.length;
}

const timesMs = ROWS.map(([look, baseline]) => [
  getMeanGpuMs('method', baseline),
  getMeanGpuMs('method', `sward-${look}`),
  getMeanGpuMs('look', look),
]);
const pixelsPerMs = (WIDTH - MARGIN_LEFT - 60) / Math.max(...timesMs.flat());
const formatText = (x, y, content, attributes = '') =>
  `<text x="${x.toFixed(1)}" y="${y}"${attributes}>${content}</text>`;
const formatRect = (x, y, width, height, fill) =>
  `<rect x="${x}" y="${y}" width="${width.toFixed(1)}" height="${height}" fill="${fill}"/>`;

const height = MARGIN_TOP + ROWS.length * ROW_HEIGHT;
console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="13" fill="#222">`,
    formatRect(0, 0, WIDTH, height, '#fff'),
    formatText(
      MARGIN_LEFT,
      22,
      'GPU milliseconds a frame for the grass, the mean of three views',
      ' font-weight="bold"',
    ),
    ...SERIES.flatMap(([name, fill], index) => [
      formatRect(MARGIN_LEFT + 160 * index, 34, 12, 12, fill),
      formatText(MARGIN_LEFT + 160 * index + 18, 45, name),
    ]),
    ...timesMs.flatMap((row, index) => [
      formatText(
        MARGIN_LEFT - 10,
        MARGIN_TOP + index * ROW_HEIGHT + 1.5 * BAR_HEIGHT + 4,
        ROWS[index][0],
        ' text-anchor="end"',
      ),
      ...row.flatMap((ms, seriesIndex) => [
        formatRect(
          MARGIN_LEFT,
          MARGIN_TOP + index * ROW_HEIGHT + seriesIndex * BAR_HEIGHT,
          ms * pixelsPerMs,
          BAR_HEIGHT - 2,
          SERIES[seriesIndex][1],
        ),
        formatText(
          MARGIN_LEFT + ms * pixelsPerMs + 6,
          MARGIN_TOP + index * ROW_HEIGHT + seriesIndex * BAR_HEIGHT + 12,
          ms.toFixed(2),
        ),
      ]),
    ]),
    '</svg>',
  ].join('\n'),
);
