// Patches the user's ground materials to show a field's turf.

import {
  attribute,
  diffuseColor,
  float,
  mat3,
  normalView,
  normalWorld,
  normalWorldGeometry,
  positionViewDirection,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  type LightingModel,
  type Material,
  MathUtils,
  type Node,
  type NodeBuilder,
  type NodeMaterial,
} from 'three/webgpu';
import { formatValue } from '../../field/validation.js';
import { formatTurfColor } from '../common/hooks.js';
import type { SurfaceAttributes, VertexAttribute } from '../common/terrain/surface-maps.js';
import { TurfFields } from '../common/turf-fields.js';
import type { FieldNodes, SurfaceNodes } from './field-nodes.js';
import { applyColorHook, applyLightHooks, createTurfInputs, type GrassHooks } from './hooks.js';
import { addCloudShadows, applyShadowTint, getLightAccumulators } from './lighting.js';
import { declareVariable, shaderExpression, shaderStatement } from './shader-snippet.js';

/** The properties that a patch sets. three copies them from a classic material to the node material that it derives. */
interface MaterialOverrides {
  setupDiffuseColor(this: NodeMaterial, builder: NodeBuilder): void;
  setupLightingModel(this: NodeMaterial, builder: NodeBuilder): LightingModel | undefined;
  setupLighting(this: NodeMaterial, builder: NodeBuilder): Node<'vec3'>;
  receivedShadowNode: ((visibility: Node) => Node) | null;
  /** Any node property makes three refresh the material's bindings at every draw. */
  swardTurfNode: Node;
  /** A new value makes three build a new shader. */
  swardTurfCacheKey: string;
}

/** What one field adds to its ground materials. */
interface TurfField {
  readonly nodes: FieldNodes;
  /** The seconds of the last update and of the one before it. */
  readonly times: Node<'vec2'>;
  surfaceAttributes?: SurfaceAttributes;
  hooks?: GrassHooks;
}

const turfFields = new TurfFields<TurfField>();
const restoreCallbacks = new WeakMap<Material, () => void>();

// The variables that a patched material declares in its fragment stage.
const turf = shaderExpression('SwardTurf')`swardTurf`;
const turfAlbedo = shaderExpression('vec3')`${turf}.albedo`;
const groundAlbedo = shaderExpression('vec3')`swardGroundAlbedo`;
const sunVisibility = shaderExpression('float')`swardSunVisibility`;
const shadowTint = shaderExpression('vec3')`${turf}.shadow_tint`;
/** The index of the field that `turf` is from, or -1 if none is visible. */
const fieldIndex = shaderExpression('float')`swardFieldIndex`;

/** Returns the fraction of the pixel that the turf of the field at `index` covers. */
const getFieldCover = (index: number) => shaderExpression('float')`${turf}.cover`.mul(float(fieldIndex.equal(index)));

const getPrototype = (material: NodeMaterial) => Object.getPrototypeOf(material) as MaterialOverrides;

/** Makes `model` use the turf's diffuse response instead of Lambert's, and lose its specular where the turf covers it. */
function addTurfLighting(model: LightingModel): LightingModel {
  const addDirectLight = model.direct.bind(model);
  const addIndirectLight = model.indirect.bind(model);
  model.direct = (light, builder) => {
    addDirectLight(light, builder);
    const lightDirection = light.lightDirection as Node<'vec3'>;
    const response = shaderExpression(
      'vec3',
    )`sward_turf_sun(${turf}, ${normalView}, ${lightDirection}, ${positionViewDirection}, 1.0)`;
    const lambert = normalView.dot(lightDirection).max(0);
    const correction = response
      .sub(lambert)
      .mul(diffuseColor.rgb)
      .mul(1 / Math.PI);
    getLightAccumulators(builder).reflectedLight.directDiffuse.addAssign(
      correction.mul(light.lightColor as Node<'vec3'>),
    );
  };
  model.indirect = (builder) => {
    addIndirectLight(builder);
    const { directSpecular, indirectSpecular } = getLightAccumulators(builder).reflectedLight;
    const bareFraction = shaderExpression('float')`${turf}.cover`.oneMinus();
    for (const specular of [directSpecular, indirectSpecular]) specular.mulAssign(bareFraction);
  };
  return model;
}

/** A geometry that lacks one of the attributes gets the value that its plants have. */
function createSurfaceNodes({ geometry }: NodeBuilder, attributes: SurfaceAttributes = {}): SurfaceNodes {
  const readComponent = (source: VertexAttribute | undefined, component: 'x' | 'y' | 'z' | 'w', defaultValue = 0) =>
    source && geometry?.hasAttribute(source.name) && 'xyzw'.indexOf(component) < source.itemSize
      ? attribute<'vec4'>(source.name)[component]
      : float(defaultValue);
  const { uv, density, splat, winter } = attributes;
  return {
    uv: uv ? mat3(uv.mapFromUv).mul(vec3(readComponent(uv, 'x'), readComponent(uv, 'y'), 1)).xy : vec2(),
    density: readComponent(density, 'x', 1).saturate(),
    splat: vec4(
      readComponent(splat, 'x'),
      readComponent(splat, 'y'),
      readComponent(splat, 'z'),
      readComponent(splat, 'w'),
    ).saturate(),
    winter: readComponent(winter, 'x').saturate(),
  };
}

/** Declares `turf` as that of the visible field with the highest cover, so that overlapping fields do not darken twice. */
function declareTurf(builder: NodeBuilder, fields: TurfField[], positions: Node[], normal: Node): void {
  declareVariable('vec3', 'swardGroundAlbedo', diffuseColor.rgb);
  declareVariable('float', 'swardFieldIndex', float(-1));
  declareVariable(
    'SwardTurf',
    'swardTurf',
    shaderExpression('SwardTurf')`SwardTurf(${groundAlbedo}, 0.0, ${vec3()}, ${vec3()}, 1.0)`,
  );
  fields.forEach(({ nodes, surfaceAttributes }, index) => {
    const name = `swardFieldTurf${index}`;
    const surface = createSurfaceNodes(builder, surfaceAttributes);
    declareVariable('SwardTurf', name, nodes.createTurfNode(positions[index], normal, groundAlbedo, surface));
    const isPreferred = shaderExpression('bool')`(${fieldIndex} < 0.0 || ${name}.cover > ${turf}.cover)`;
    shaderStatement`if (${nodes.visibility} > 0.0 && ${isPreferred}) { ${turf} = ${name}; ${fieldIndex} = ${float(index)}; }`;
  });
  fields.forEach(({ hooks, times }, index) => {
    if (!hooks?.color) return;
    const color = shaderExpression('vec3')`${formatTurfColor('swardTurf', 'swardGroundAlbedo')}`.toVar();
    const change = applyColorHook(hooks, color, createTurfInputs(times)).sub(color).mul(getFieldCover(index));
    shaderStatement`${turfAlbedo} += ${change}`;
  });
}

/** Each override wraps the material's own one in `original`, or else the method of its class. */
function createOverrides(original: Partial<MaterialOverrides>, fields: TurfField[]): MaterialOverrides {
  const positions = fields.map(({ nodes }) => nodes.createCameraRelativePosition());
  return {
    swardTurfNode: positions[0],
    swardTurfCacheKey: positions[0].uuid,
    setupDiffuseColor(builder) {
      (original.setupDiffuseColor ?? getPrototype(this).setupDiffuseColor).call(this, builder);
      // Plants follow the slope of the geometry, not the detail of a normal map.
      const normal = this.normalNode && !builder.geometry?.hasAttribute('normal') ? normalWorld : normalWorldGeometry;
      declareTurf(builder, fields, positions, normal);
      // `addCloudShadows` dims the lights themselves, so the turf's response must not apply the clouds again.
      declareVariable('float', 'swardSunVisibility', shaderExpression('float')`${turf}.sun`);
      shaderStatement`${turf}.sun = 1.0`;
      diffuseColor.assign(vec4(turfAlbedo, diffuseColor.a));
    },
    setupLightingModel(builder) {
      const model = (original.setupLightingModel ?? getPrototype(this).setupLightingModel).call(this, builder);
      if (!model || 'isMeshBasicNodeMaterial' in this) return model;
      return addCloudShadows(addTurfLighting(model), sunVisibility, shadowTint);
    },
    setupLighting(builder) {
      return fields.reduce(
        (color, { hooks, times }, index) =>
          applyLightHooks(hooks, color, createTurfInputs(times), getFieldCover(index)),
        (original.setupLighting ?? getPrototype(this).setupLighting).call(this, builder),
      );
    },
    receivedShadowNode: (visibility) =>
      applyShadowTint(shadowTint, original.receivedShadowNode?.(visibility) ?? visibility),
  };
}

/** Restores `material`, and then patches it for the fields that it shows, if any. */
function updatePatch(material: Material): void {
  restoreCallbacks.get(material)?.();
  restoreCallbacks.delete(material);
  material.needsUpdate = true;
  const fields = turfFields.getShownFields(material);
  if (fields.length === 0) return;

  const originalProperties = { ...(material as Partial<MaterialOverrides>) };
  const overrides = createOverrides(originalProperties, fields);
  Object.assign(material, overrides);
  restoreCallbacks.set(material, () => {
    for (const key of Object.keys(overrides) as (keyof MaterialOverrides)[]) {
      if (key in originalProperties) Reflect.set(material, key, originalProperties[key]);
      else Reflect.deleteProperty(material, key);
    }
  });
}

/** The ground materials that show one field's turf. */
export class TerrainMaterials {
  readonly #materials = new Set<Material>();
  readonly #field: TurfField;

  constructor(nodes: FieldNodes, times: Node<'vec2'>) {
    this.#field = { nodes, times };
  }

  /** Rebuilds the patched materials' shaders if an argument has changed. */
  configure(surfaceAttributes?: SurfaceAttributes, hooks?: GrassHooks): void {
    if (surfaceAttributes === this.#field.surfaceAttributes && hooks === this.#field.hooks) return;
    Object.assign(this.#field, { surfaceAttributes, hooks });
    for (const material of this.#materials)
      Object.assign(material, { swardTurfCacheKey: MathUtils.generateUUID(), needsUpdate: true });
  }

  patch(material: Material): void {
    if (!(material as Material | undefined)?.isMaterial || 'isShaderMaterial' in material)
      throw new TypeError(`Sward: patchTerrain takes a mesh material or a node material, not ${formatValue(material)}`);
    this.#materials.add(material);
    turfFields.add(material, this.#field);
    updatePatch(material);
  }

  /** Does nothing unless this field patched `material`. */
  unpatch(material: Material): void {
    if (!this.#materials.delete(material)) return;
    turfFields.remove(material, this.#field);
    updatePatch(material);
  }

  unpatchAll(): void {
    for (const material of this.#materials) this.unpatch(material);
  }
}
