// Parses the command line of run.mjs.

import { parseArgs } from 'node:util';
import { loadHeightmap } from './heightmap.mjs';
import { config } from './scene.mjs';
import { splitMethodList } from './sward.mjs';

export const formatHelp = (methods) => `Usage: node run.mjs [OPTION]...
Renders methods along the benchmark scene's camera paths and prints one JSON line per run.

  --method A,B      ${methods.join(', ')}, or \`all\` for these (the default);
                    sward-LOOK, with any of +PATH=VALUE+quality=Q+lighting=pixel+denser=N+layers=N
  --view A,B        ${Object.keys(config.views).join(', ')}, or \`all\` for these (the default);
                    ${Object.keys(config.wideViews).join(', ')}, or \`wide\` for these
  --heightmap FILE,CELL[,HEIGHT]
                    the terrain: a headerless square of samples CELL metres apart. They are 32-bit
                    floats in metres or, with HEIGHT, 16-bit integers with a range of HEIGHT metres
  --size WxH,WxH    (1920x1080)
  --msaa 1,4        (1)
  --frames N        timed frames (the whole path)
  --warmup N        untimed repeats of frame 0 (59)
  --png PATTERN     writes frame 0; {method}, {view}, {size} and {msaa} are substituted
  --one-device      uses one device for all runs; only the first run then has a cold start`;

/** Replaces each group name in `items` with the group's members, and validates the result. */
function expandNames(optionName, items, groups, isKnown = (item) => Object.values(groups).flat().includes(item)) {
  const expanded = items.flatMap((item) => (Object.hasOwn(groups, item) ? groups[item] : item));
  const unknown = expanded.find((item) => !isKnown(item));
  if (unknown !== undefined) throw new Error(`--${optionName}: unknown value '${unknown}'; see --help`);
  return expanded;
}

function parseInteger(optionName, token, min, max) {
  if (!/^\d+$/.test(token) || +token < min || +token > max)
    throw new Error(`--${optionName} must be an integer from ${min} to ${max}, got '${token}'`);
  return +token;
}

export function parseOptions(methods) {
  const defaults = {
    method: 'all',
    view: 'all',
    size: '1920x1080',
    msaa: '1',
    frames: `${config.pathFrames}`,
    warmup: '59',
    png: '',
    heightmap: '',
  };
  const stringOptions = Object.fromEntries(
    Object.entries(defaults).map(([optionName, value]) => [optionName, { type: 'string', default: value }]),
  );
  const { values } = parseArgs({
    options: { ...stringOptions, 'one-device': { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
  });
  return {
    methods: expandNames(
      'method',
      splitMethodList(values.method),
      { all: methods },
      (item) => methods.includes(item) || item.startsWith('sward-'),
    ),
    views: expandNames('view', values.view.split(','), {
      all: Object.keys(config.views),
      wide: Object.keys(config.wideViews),
    }),
    sampleCounts: expandNames('msaa', values.msaa.split(','), { all: ['1', '4'] }).map(Number),
    sizes: values.size
      .split(',')
      .map((size) => size.split('x'))
      .map(([width, height]) => ({
        width: parseInteger('size', width, 1, 8192),
        height: parseInteger('size', height, 1, 8192),
      })),
    frameCount: parseInteger('frames', values.frames, 1, config.pathFrames),
    warmupFrameCount: parseInteger('warmup', values.warmup, 0, config.pathFrames),
    heightmap: values.heightmap ? loadHeightmap(values.heightmap) : undefined,
    pngPattern: values.png,
    shareDevice: values['one-device'],
    showHelp: values.help,
  };
}
