// Assigns channels of the splat map to the species brush and the height brush.

import { type EditorDocument, getLook, type PaintOperation, setLook } from './document.js';
import type { LookSchema } from './look-schema.js';
import type { LookState } from './look-state.js';

const CHANNEL_NAMES = ['r', 'g', 'b', 'a'];
const CHANNELS = [...CHANNEL_NAMES.keys()];

export interface SplatStroke {
  /** The document in which the look follows the operation's channel. */
  document: EditorDocument;
  operation: PaintOperation & { kind: 'splat' };
}

/** Returns the channels that no parameter of `look` selects. */
function listFreeChannels(look: LookState, schema: LookSchema): number[] {
  const selectors = schema.parameters.filter(({ choices }) => CHANNEL_NAMES.every((name) => choices.includes(name)));
  const usedNames = [look, ...look.layers]
    .flatMap(({ values }) => selectors.map(({ name }) => String(values[name])))
    .filter((choice) => /^[rgba]+$/.test(choice))
    .join('');
  return CHANNELS.filter((channel) => !usedNames.includes(CHANNEL_NAMES[channel]));
}

/** Returns what the first stroke in `channel` painted, or undefined if it has none. */
function getPaintedTarget({ segments }: EditorDocument, channel: number): 'species' | 'height' | undefined {
  return segments.filter((segment) => segment.kind === 'splat').find((segment) => segment.channel === channel)?.target;
}

const createChannelError = (parameterName: string) =>
  new Error(`all 4 splat channels are in use; set ${parameterName} to share one of them`);

/**
 * Prepares a stroke that adds or erases a layer. A layer that has no channel gets one. After a first stroke that adds,
 * it grows only where it is painted; after one that erases, it grows everywhere else.
 */
export function beginSpeciesStroke(
  document: EditorDocument,
  schema: LookSchema,
  layerIndex: number,
  isErasing: boolean,
): SplatStroke {
  const look = getLook(document);
  if (!look.layers[layerIndex]) throw new Error('the species brush needs a layer, and the look has none');
  const operation = { kind: 'splat', target: 'species', weight: isErasing ? 0 : 1 } as const;
  const assignedChannel = CHANNEL_NAMES.indexOf(String(schema.getValue(look, 'rules.splat', layerIndex)));
  if (assignedChannel >= 0) return { document, operation: { ...operation, channel: assignedChannel } };

  const freeChannels = listFreeChannels(look, schema);
  const isEmpty = (channel: number) => !document.assets.has('splat') && !getPaintedTarget(document, channel);
  const channel =
    freeChannels.find(isEmpty) ?? freeChannels.find((free) => getPaintedTarget(document, free) !== 'height');
  if (channel === undefined) throw createChannelError('rules.splat');
  // The drift rule would hide the added plants outside its patches.
  const drift = isErasing ? undefined : { 'rules.drift': [0, 1] };
  return {
    document: setLook(
      document,
      schema.setValues(look, { 'rules.splat': CHANNEL_NAMES[channel], ...drift }, layerIndex),
    ),
    operation: { ...operation, channel, fillsChannel: isErasing && isEmpty(channel) },
  };
}

/** Prepares a stroke that scales the height by `heightScale`. A look that has no channel gets one, at full height. */
export function beginHeightStroke(document: EditorDocument, schema: LookSchema, heightScale: number): SplatStroke {
  const look = getLook(document);
  const [minScale, maxScale] = schema.getValue(look, 'paint.height_range') as number[];
  const weight = Math.min(Math.max((heightScale - minScale) / (maxScale - minScale || 1), 0), 1);
  const operation = { kind: 'splat', target: 'height', weight } as const;
  const assignedChannel = CHANNEL_NAMES.indexOf(String(schema.getValue(look, 'paint.height')));
  if (assignedChannel >= 0) return { document, operation: { ...operation, channel: assignedChannel } };

  // The last channel is the one that an imported splat map is least likely to use.
  const freeChannels = listFreeChannels(look, schema);
  const paintedChannel = freeChannels.find((free) => getPaintedTarget(document, free) === 'height');
  const channel = paintedChannel ?? freeChannels.findLast((free) => !getPaintedTarget(document, free));
  if (channel === undefined) throw createChannelError('paint.height');
  return {
    document: setLook(document, schema.setValues(look, { 'paint.height': CHANNEL_NAMES[channel] })),
    operation: { ...operation, channel, fillsChannel: paintedChannel === undefined },
  };
}
