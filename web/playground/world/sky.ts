// The sky, the fog and the lights.

import { cameraPosition, fog, mix, positionWorld, positionWorldDirection, smoothstep, uniform, vec2 } from 'three/tsl';
import { Color, DirectionalLight, HemisphereLight, MathUtils, type Node, type Scene, Vector3 } from 'three/webgpu';
import { sampleNoiseTexture } from './ground.js';

const SHADOW_HALF_WIDTH_M = 32;
const SHADOW_MAP_SIZE_TEXELS = 2048;
const FOG_DENSITY_PER_M = 0.00042;

/** Linear colors by sun elevation in degrees. update() interpolates between them. */
const KEYFRAMES = [
  {
    elevationDegrees: -8,
    sun: [0, 0, 0],
    zenith: [0.004, 0.008, 0.025],
    horizon: [0.015, 0.022, 0.05],
    glow: [0.02, 0.012, 0.02],
    ambient: [0.04, 0.06, 0.13],
  },
  {
    elevationDegrees: -1,
    sun: [0, 0, 0],
    zenith: [0.04, 0.08, 0.22],
    horizon: [0.3, 0.24, 0.32],
    glow: [0.9, 0.25, 0.05],
    ambient: [0.4, 0.42, 0.62],
  },
  {
    elevationDegrees: 4,
    sun: [4.2, 1.9, 0.65],
    zenith: [0.08, 0.18, 0.44],
    horizon: [0.6, 0.5, 0.52],
    glow: [1.2, 0.45, 0.06],
    ambient: [0.7, 0.75, 1],
  },
  {
    elevationDegrees: 15,
    sun: [4.6, 3.4, 2],
    zenith: [0.1, 0.27, 0.66],
    horizon: [0.6, 0.67, 0.76],
    glow: [0.75, 0.46, 0.12],
    ambient: [0.85, 1, 1.3],
  },
  {
    elevationDegrees: 45,
    sun: [3.7, 3.5, 3.1],
    zenith: [0.1, 0.28, 0.76],
    horizon: [0.58, 0.72, 0.88],
    glow: [0.25, 0.22, 0.14],
    ambient: [0.85, 1.05, 1.4],
  },
];

/** Adds the sun, the ambient light, the fog and the background to a scene. */
export class Sky {
  /** The sun's angle above the horizon. Its azimuth is clockwise from north (-z). */
  elevationDegrees = 13;
  azimuthDegrees = 338;
  readonly #sun = new DirectionalLight(0xffffff, 1);
  readonly #ambient = new HemisphereLight(0xffffff, 0xffffff, 1);
  readonly #toSun = uniform(new Vector3());
  readonly #seconds = uniform(0);
  readonly #colors = {
    sun: this.#sun.color,
    ambient: this.#ambient.color,
    zenith: new Color(),
    horizon: new Color(),
    glow: new Color(),
  };

  constructor(scene: Scene) {
    const { shadow } = Object.assign(this.#sun, { castShadow: true });
    Object.assign(shadow, { bias: -0.0002, normalBias: 0.04, radius: 1.5 }).mapSize.setScalar(SHADOW_MAP_SIZE_TEXELS);
    const halfWidth = SHADOW_HALF_WIDTH_M;
    Object.assign(shadow.camera, {
      left: -halfWidth,
      right: halfWidth,
      bottom: -halfWidth,
      top: halfWidth,
      near: 1,
      far: 300,
    });
    scene.add(this.#sun, this.#sun.target, this.#ambient);

    const ray = positionWorld.sub(cameraPosition);
    scene.fogNode = fog(this.#getFogColor(ray.normalize()), ray.length().mul(-FOG_DENSITY_PER_M).exp().oneMinus());
    scene.backgroundNode = this.#getSkyColor(positionWorldDirection);
  }

  /** Applies the sun's angles, animates the clouds, and centers the shadow map on `focus`. */
  update(focus: Vector3, seconds: number): void {
    const nextIndex = KEYFRAMES.findIndex(
      (keyframe, index) => index > 0 && keyframe.elevationDegrees >= this.elevationDegrees,
    );
    const [from, to] = nextIndex < 0 ? KEYFRAMES.slice(-2) : KEYFRAMES.slice(nextIndex - 1);
    const weight = MathUtils.clamp(
      MathUtils.inverseLerp(from.elevationDegrees, to.elevationDegrees, this.elevationDegrees),
      0,
      1,
    );
    for (const name of ['sun', 'ambient', 'zenith', 'horizon', 'glow'] as const) {
      this.#colors[name].fromArray(
        from[name].map((value, channel) => MathUtils.lerp(value, to[name][channel], weight)),
      );
    }
    this.#ambient.groundColor.copy(this.#ambient.color).multiplyScalar(0.35);
    this.#seconds.value = seconds;
    const toSun = this.#toSun.value.setFromSphericalCoords(
      1,
      MathUtils.degToRad(90 - this.elevationDegrees),
      MathUtils.degToRad(180 - this.azimuthDegrees),
    );

    // Snapping the shadow camera to its texel grid prevents shimmering edges.
    const texelSizeM = (2 * SHADOW_HALF_WIDTH_M) / SHADOW_MAP_SIZE_TEXELS;
    const rotation = this.#sun.shadow.camera.quaternion;
    const center = this.#sun.target.position.copy(focus).applyQuaternion(rotation.clone().invert());
    center.divideScalar(texelSizeM).round().multiplyScalar(texelSizeM).applyQuaternion(rotation);
    this.#sun.position.copy(center).addScaledVector(toSun, 150);
  }

  #getFogColor(direction: Node<'vec3'>): Node<'vec3'> {
    const cosSunAngle = direction.dot(this.#toSun).max(0);
    return uniform(this.#colors.glow).rgb.mul(cosSunAngle.pow(6).mul(0.6)).add(uniform(this.#colors.horizon).rgb);
  }

  #getSkyColor(direction: Node<'vec3'>): Node<'vec3'> {
    const [sun, zenith, glow] = [this.#colors.sun, this.#colors.zenith, this.#colors.glow].map(
      (color) => uniform(color).rgb,
    );
    const up = direction.y.max(0);
    const cosSunAngle = direction.dot(this.#toSun).max(0);
    const fogColor = this.#getFogColor(direction);
    const clearSkyColor = mix(zenith, fogColor, up.mul(-4.2).exp())
      .add(glow.mul(cosSunAngle.pow(40).mul(0.5).add(cosSunAngle.pow(600)).mul(0.7)))
      .add(sun.mul(smoothstep(0.99985, 0.99993, cosSunAngle).mul(6)));

    const cloudUv = direction.xz.div(up.add(0.14)).add(vec2(0.006, 0.002).mul(this.#seconds));
    const warpedUv = cloudUv.add(sampleNoiseTexture(cloudUv, 0.35).ba.mul(0.22));
    const [firstOctave, ...finerOctaves] = [0.9, 0.37, 0.15, 0.06, 0.025].map((size, octave) =>
      sampleNoiseTexture(warpedUv.add(octave * 3.7), size).r.mul(0.5 ** (octave + 1)),
    );
    const density = finerOctaves.reduce((sum, octave) => sum.add(octave), firstOctave);
    const cloudCoverage = smoothstep(0.5, 0.7, density).mul(smoothstep(0.02, 0.2, up));
    const litCloudColor = fogColor.mul(0.55).add(sun.mul(cosSunAngle.pow(8).mul(0.14).add(0.15)));
    const cloudColor = mix(litCloudColor, mix(fogColor, zenith, 0.3).mul(0.95), smoothstep(0.62, 0.85, density));
    return mix(clearSkyColor, cloudColor, cloudCoverage.mul(0.9));
  }
}
