// Reads a surface's density, color, splat and winter from vertex attributes and textures.

import { Color, type Matrix3, SRGBColorSpace, type Texture, Vector3 } from 'three';
import { copyImage, NO_IMAGE, type Picture, type Pixels, readExactPixels } from '../../../field/images.js';
import type { SwardSurfaceDesc } from '../../../generated/abi.js';
import type { Arena } from '../../../wasm/heap.js';
import { type Ground, readVertexValues } from './mesh.js';
import type { Surface } from './options.js';
import { getMapFromUv } from './texture-samples.js';

export interface VertexAttribute {
  name: string;
  itemSize: number;
}

/** The vertex attributes that control a surface. The ground shader reads them too, so the turf matches the plants. */
export interface SurfaceAttributes {
  /** The coordinates of the surface's textures. */
  uv?: VertexAttribute & { mapFromUv: Matrix3 };
  density?: VertexAttribute;
  color?: VertexAttribute;
  splat?: VertexAttribute;
  winter?: VertexAttribute;
}

/** For each option: its members of SwardSurfaceDesc, its number of components, and their value if they are absent. */
const MAPS = [
  { option: 'density', values: 'density', image: 'density_map', componentCount: 1, defaultValue: 1 },
  { option: 'color', values: 'colour', image: 'colour_map', componentCount: 3, defaultValue: 1 },
  { option: 'splat', values: 'splat', image: 'splat_map', componentCount: 4, defaultValue: 0 },
  { option: 'winter', values: 'winter', image: 'winter_map', componentCount: 1, defaultValue: 0 },
] as const;

type MapOption = (typeof MAPS)[number]['option'];
type MapMembers = Pick<SwardSurfaceDesc, 'uvs' | (typeof MAPS)[number]['values' | 'image']>;

export const SURFACE_MAP_NAMES: readonly MapOption[] = MAPS.map(({ option }) => option);

/** Throws unless one of the meshes has the attribute. */
function findAttribute({ instances }: Ground, option: MapOption, name: string): VertexAttribute {
  const mesh = instances.find((instance) => instance.mesh.geometry.hasAttribute(name))?.mesh;
  if (mesh) return { name, itemSize: mesh.geometry.attributes[name].itemSize };
  throw new Error(`Sward: setTerrain: surface.${option} needs the attribute "${name}", which the mesh does not have`);
}

function readAttribute(ground: Ground, name: string, componentCount: number, defaultValue: number): Float32Array {
  return readVertexValues(ground, componentCount, ({ mesh: { geometry } }) => {
    const attribute = geometry.hasAttribute(name) ? geometry.attributes[name] : undefined;
    return (index, values, offset) => {
      for (let component = 0; component < componentCount; component++) {
        values[offset + component] =
          attribute && component < attribute.itemSize ? attribute.getComponent(index, component) : defaultValue;
      }
    };
  });
}

function readUvs(ground: Ground, name: string, mapFromUv: Matrix3): Float32Array {
  const uvs = readAttribute(ground, name, 2, 0);
  const uv = new Vector3();
  for (let offset = 0; offset < uvs.length; offset += 2) {
    uv.set(uvs[offset], uvs[offset + 1], 1).applyMatrix3(mapFromUv);
    [uvs[offset], uvs[offset + 1]] = [uv.x, uv.y];
  }
  return uvs;
}

/** Returns the pixels in the core's encoding: sRGB for a color, and otherwise linear. A density is never converted. */
function readMapPixels(option: MapOption, texture: Texture): Pixels {
  const pixels = readExactPixels(`setTerrain: surface.${option}.image`, texture.image as Picture);
  const isSrgb = texture.colorSpace === SRGBColorSpace;
  if (option === 'density' || isSrgb === (option === 'color')) return pixels;
  const table = Uint8ClampedArray.from({ length: 256 }, (_, byte) => {
    const color = new Color().setScalar(byte / 255);
    return 255 * (isSrgb ? color.convertSRGBToLinear() : color.convertLinearToSRGB()).r;
  });
  const data = pixels.data.map((byte, index) => (index % 4 === 3 ? byte : table[byte]));
  return { data, width: pixels.width, height: pixels.height };
}

/** Copies the maps of `options` into `arena`. Returns the members of the descriptor, and the attributes that they use. */
export function copySurfaceMaps(
  arena: Arena,
  ground: Ground,
  options: Surface,
): { members: MapMembers; attributes: SurfaceAttributes } {
  const members = { uvs: 0 } as MapMembers;
  const attributes: SurfaceAttributes = {};
  for (const { option, values, image, componentCount, defaultValue } of MAPS) {
    const source = options[option];
    members[values] = 0;
    members[image] = NO_IMAGE;
    if (!source) continue;
    if (typeof source === 'string') {
      attributes[option] = findAttribute(ground, option, source);
      members[values] = arena.copyBytes(readAttribute(ground, source, componentCount, defaultValue));
      continue;
    }
    members[image] = copyImage(arena, readMapPixels(option, source));
    const uv = { ...findAttribute(ground, option, `uv${source.channel || ''}`), mapFromUv: getMapFromUv(source) };
    attributes.uv ??= uv;
    if (uv.name !== attributes.uv.name || !uv.mapFromUv.equals(attributes.uv.mapFromUv)) {
      throw new Error(
        `Sward: setTerrain: surface.${option} must have the same channel, flipY, repeat, offset and rotation as the ` +
          "surface's other textures",
      );
    }
  }
  if (attributes.uv) members.uvs = arena.copyBytes(readUvs(ground, attributes.uv.name, attributes.uv.mapFromUv));
  return { members, attributes };
}
