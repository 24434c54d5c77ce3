// The ground mesh and its material.

import { attribute, color, mix, normalWorldGeometry, positionWorld, smoothstep, texture, uniform } from 'three/tsl';
import {
  BufferAttribute,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshLambertNodeMaterial,
  type Node,
  PlaneGeometry,
  RepeatWrapping,
} from 'three/webgpu';
import { TERRAIN_HALF_SIZE_M, type Terrain, PATH_HALF_WIDTH_M } from './terrain.js';
import { hashCell } from './noise.js';

const CELL_SIZE_M = 2;
const HORIZON_DISTANCE_M = 6000;
const NOISE_SIZE_TEXELS = 128;

/** Returns the grid coordinates of one axis: uniform within the camera's bounds, then increasingly coarse. */
function computeGridCoordinates(): number[] {
  const coordinates = [0];
  for (
    let coordinate = 0, step = CELL_SIZE_M;
    coordinate < HORIZON_DISTANCE_M;
    step = coordinate < TERRAIN_HALF_SIZE_M ? CELL_SIZE_M : Math.min(step * 1.12, 110)
  )
    coordinates.push((coordinate += step));
  return [
    ...coordinates
      .slice(1)
      .map((coordinate) => -coordinate)
      .reverse(),
    ...coordinates,
  ];
}

const noiseTexture = new DataTexture(
  Uint8Array.from({ length: NOISE_SIZE_TEXELS ** 2 * 4 }, (_, index) => 255 * hashCell(index, 1)),
  NOISE_SIZE_TEXELS,
  NOISE_SIZE_TEXELS,
);
Object.assign(noiseTexture, {
  wrapS: RepeatWrapping,
  wrapT: RepeatWrapping,
  magFilter: LinearFilter,
  minFilter: LinearMipmapLinearFilter,
  generateMipmaps: true,
  anisotropy: 4,
  needsUpdate: true,
});

/** Returns four independent noise values in [0, 1] with a feature size of `size`. */
export const sampleNoiseTexture = (point: Node<'vec2'>, size: number) =>
  texture(noiseTexture, point.div(size * NOISE_SIZE_TEXELS));

/** Soil, rock and a path. All green on the ground comes from Sward's turf. */
export class Ground extends Mesh<PlaneGeometry, MeshLambertNodeMaterial> {
  readonly snow = uniform(0);
  readonly #pathVisibility = uniform(1);
  readonly #gridCoordinates = computeGridCoordinates();

  constructor(private readonly terrain: Terrain) {
    super(undefined, new MeshLambertNodeMaterial());
    const cellCount = this.#gridCoordinates.length - 1;
    this.geometry = new PlaneGeometry(1, 1, cellCount, cellCount).deleteAttribute('uv');
    this.geometry.setAttribute(
      'pathOffset',
      new BufferAttribute(new Float32Array(this.#gridCoordinates.length ** 2), 1),
    );
    this.receiveShadow = true;
    this.frustumCulled = false;

    const [grit, pebbles, patches] = [0.012, 0.06, 0.7].map((size) => sampleNoiseTexture(positionWorld.xz, size));
    const pathDistance = attribute<'float'>('pathOffset', 'float').abs().add(patches.g.sub(0.5).mul(0.5));
    const pathWeight = smoothstep(PATH_HALF_WIDTH_M, PATH_HALF_WIDTH_M + 0.9, pathDistance)
      .oneMinus()
      .mul(this.#pathVisibility);
    const pathColor = mix(color(0x8d7453), color(0xb59c76), patches.r).mul(
      smoothstep(0.68, 0.8, pebbles.g).mul(0.3).add(1),
    );
    const soilColor = mix(color(0x4b4226), color(0x6f6b63), smoothstep(0.7, 0.85, normalWorldGeometry.y).oneMinus());
    const groundColor = mix(soilColor, pathColor, pathWeight).mul(grit.r.add(pebbles.r).mul(0.35).add(0.65));
    this.material.colorNode = mix(groundColor, color(0xe9eff5), this.snow.mul(pathWeight.mul(-0.25).add(1)));
  }

  /** Recomputes the vertices. Call it after the terrain changes. */
  rebuild(): void {
    const { position, pathOffset } = this.geometry.attributes;
    this.#gridCoordinates.forEach((z, row, coordinates) =>
      coordinates.forEach((x, column) => {
        position.setXYZ(row * coordinates.length + column, x, this.terrain.heightAt(x, z), z);
        pathOffset.setX(row * coordinates.length + column, this.terrain.getPathOffset(x, z));
      }),
    );
    this.geometry.computeVertexNormals();
    position.needsUpdate = pathOffset.needsUpdate = true;
  }

  updatePathVisibility(): void {
    this.#pathVisibility.value = Number(this.terrain.hasPath);
  }
}
