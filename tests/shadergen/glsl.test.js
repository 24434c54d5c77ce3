// Tests the rewriting of naga's GLSL. tests/gl compiles and runs the result.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { GlslBundle } from '../../tools/shadergen/glsl/bundle.ts';

const WGSL = `
  struct Frame { scale: f32 };
  @group(1) @binding(7) var<uniform> frame: Frame;
  fn scale(value: f32, uniforms: Frame) -> f32 { return value * uniforms.scale; }
  fn unused() -> f32 { return 1.0; }
  fn choose(limit: vec2f) -> vec2u { return select(vec2u(1u), vec2u(2u), limit > vec2f(0.0)); }
  @vertex fn first(@builtin(instance_index) index: u32) -> @builtin(position) vec4f {
    let value = f32(index);
    return vec4f(scale(value, frame));
  }
  @vertex fn second() -> @builtin(position) vec4f { return vec4f(scale(2.0, frame)); }`;

function getSource(bundle, key) {
  const { declarations, shaders } = JSON.parse(bundle.format());
  return shaders[key].map((index) => declarations[index]).join('');
}

test('a shader has only what it uses, and reads a uniform block by its WGSL name', () => {
  const bundle = new GlslBundle();
  bundle.addProgram('a', WGSL, 'first');
  const source = getSource(bundle, 'a.vertex');
  assert.match(source, /uniform frame \{ Frame frame_data; \}/);
  assert.match(source, /float scale\(float value_\) \{[^}]*frame_data\.scale/);
  assert.doesNotMatch(source, /unused|choose|naga/);
  assert.match(getSource(bundle, 'a.fragment'), /void main\(\) \{\}/);
});

test('programs share one copy of a function', () => {
  const bundle = new GlslBundle();
  bundle.addProgram('a', WGSL, 'first');
  bundle.addProgram('b', WGSL, 'second');
  bundle.addFunctions(WGSL, { library: ['scale'] });
  assert.equal(bundle.format().match(/float scale\(/g).length, 1);
});

test('a select of integer vectors does not use mix()', () => {
  const bundle = new GlslBundle();
  bundle.addFunctions(WGSL, { library: ['choose'] });
  assert.match(getSource(bundle, 'library'), /uvec2 sward_select\([^]*return sward_select\(uvec2\(1u\)/);
});

test('errors name the missing function or the invalid line', () => {
  assert.throws(() => new GlslBundle().addProgram('a', WGSL, 'third'), /`third` is not declared/);
  assert.throws(() => new GlslBundle().addFunctions('fn f() { return g(); }', { f: ['f'] }), /return g\(\)/);
});

test('a uniform that WebGL would reject for its nesting is an error', () => {
  const wgsl = `struct A { x: vec4f }; struct B { x: A }; struct C { x: B }; struct D { x: C };
    @group(0) @binding(0) var<uniform> deep: D;
    fn f() -> vec4f { return deep.x.x.x.x; }`;
  assert.throws(() => new GlslBundle().addFunctions(wgsl, { f: ['f'] }), /`deep_data` nests structs 4 deep/);
});
