// Tests the translation of WGSL to C by compiling and running it, and the errors for unsupported input.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { env } from 'node:process';
import { test } from 'node:test';
import { readBindings } from '../../tools/shadergen/bindings.ts';
import { findUsedNames } from '../../tools/shadergen/modules.ts';
import { translateSharedModule } from '../../tools/shadergen/shared.ts';

const ROOT = join(import.meta.dirname, '../..');

/** Compiles `wgsl` as C, and returns the values of the C `expressions`. */
function evaluateInC(wgsl, expressions) {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'sward-shadergen-'));
  const program = join(directory.path, 'program');
  const input = `#include "core/base/shader_types.h"
    #include <stdio.h>
    ${translateSharedModule([{ path: 'input.wgsl', text: wgsl }])}
    int main(void) { ${expressions.map((expression) => `printf("%.17g ", (double)(${expression}));`).join('')} }`;
  const flags = ['-std=c2x', '-Wall', '-Werror', `-I${ROOT}/src`, `-I${ROOT}/include`];
  execFileSync(env.CC ?? 'cc', [...flags, '-xc', '-', '-lm', '-o', program], { input });
  return execFileSync(program, { encoding: 'utf8' }).trim().split(' ').map(Number);
}

test('scalar functions keep their precedence, control flow and literals', () => {
  const wgsl = `
    const LARGE: u32 = 0x846ca68bu;
    const NEGATIVE: f32 = -1.5e30;
    fn subtract(triplet: f32, b: f32) -> f32 { return triplet - (b - -1.0) * 2.0; }
    fn sum_odd(count: u32) -> u32 {
      var sum = 0u;
      for (var i = 0u; i < count; i++) {
        if (i % 2u == 0u) { continue; } else if (i > 5u) { break; } else { sum += i; }
      }
      return select(0u, sum, count > 0u);
    }`;
  const actual = evaluateInC(wgsl, ['LARGE', 'NEGATIVE', 'subtract(10, 2)', 'sum_odd(100)']);
  assert.deepEqual(actual, [0x846ca68b, Math.fround(-1.5e30), 4, 9]);
});

test('vector expressions are evaluated for each component', () => {
  const wgsl = `
    struct Result { blend: vec3f, product: f32, halves: vec2f, snorms: vec4f };
    fn compute(a: vec3f, bits: u32) -> Result {
      let reversed = a.zyx * 2.0;
      return Result(mix(a, reversed, 0.5), dot(a.rg, vec2f(10.0)), unpack2x16float(bits), unpack4x8snorm(0x7f80u));
    }`;
  const members = ['blend[0]', 'blend[2]', 'product', 'halves[0]', 'halves[1]', 'snorms[0]', 'snorms[1]'];
  const expressions = members.map((member) => `compute((float[]){1, 2, 3}, 0xc0003800u).${member}`);
  assert.deepEqual(evaluateInC(wgsl, expressions), [3.5, 2.5, 30, 0.5, -2, -1, 1]);
});

test('structs have the layout of WGSL, which the generated code asserts', () => {
  const text = 'struct Padded { a: f32, b: vec3f, c: u32, d: vec2u, e: array<vec4f, 2> };';
  const expressions = ['offsetof(Padded, b)', 'offsetof(Padded, c)', 'offsetof(Padded, e)', 'sizeof(Padded)'];
  assert.deepEqual(evaluateInC(text, expressions), [16, 28, 48, 80]);
  const code = translateSharedModule([{ path: 'input.wgsl', text }]);
  assert.match(code, /static_assert\(sizeof\(Padded\) == 80\)/);
  assert.match(code, /static_assert\(offsetof\(Padded, c\) == 28\)/);
});

const REJECTED_INPUTS = [
  ['var<private> counter: u32;', 'a module-scope `var`'],
  ['@compute @workgroup_size(1) fn main() {}', 'an attribute'],
  ['struct A { @align(16) a: f32 };', 'an attribute on `a`'],
  ['struct A { a: i32 };', 'the type `i32`'],
  ['struct A { a: array<vec3f, 2> };', 'an array of 3-vectors'],
  ['struct A { a: array<f32> };', 'runtime-sized array'],
  ['fn f() -> vec2f { return vec2f(1.0); }', 'the vector result of `f`'],
  ['fn f(a: f32) -> f32 { return a % 2.0; }', 'the operator `%` on f32'],
  ['fn f(a: f32) -> f32 { return a / 2; }', 'without the suffix `u`'],
  ['fn f(a: u32) -> u32 { return min(a, 2u); }', 'expected a value of type f32, got u32'],
  ['fn f(a: f32) -> f32 { return pow(a, a); }', 'a call of `pow`'],
  ['fn f(a: vec2f) -> f32 { return a[0u]; }', 'indexing'],
  ['fn f(a: vec2f) -> f32 { return a.z; }', 'invalid swizzle `z`'],
  ['fn f(a: vec2f) -> f32 { var b = a; return b.x; }', 'a vector `var`'],
  ['fn f(a: f32) -> f32 { if (a > 0.0) { let a = a * 2.0; return a; } return a; }', 'shadowing `a`'],
  ['fn f(a: f32) -> f32 { loop { return a; } }', 'the statement `loop`'],
  ['fn f( {', 'syntax error'],
];

for (const [line, expectedMessage] of REJECTED_INPUTS) {
  test(`${line} is rejected with its file and line`, () => {
    const files = [
      { path: 'first.wgsl', text: '// A comment.\nconst A: f32 = 1.0;\n' },
      { path: 'second.wgsl', text: `\n\n${line}\n` },
    ];
    assert.throws(
      () => translateSharedModule(files),
      ({ message }) => message.startsWith('second.wgsl:3: ') && message.includes(expectedMessage),
    );
  });
}

test('a binding names its resource and its access type', () => {
  const text = `@group(#) @binding(0) var<uniform> sward_view: f32;
    @group(1) @binding(4) var instances_output: texture_storage_2d<rgba32uint, write>;`;
  assert.deepEqual(readBindings({ path: 'bindings.wgsl', text }), [
    { name: 'sward_view', group: 0, binding: 0, resource: 'VIEW_UNIFORMS', access: 'UNIFORM' },
    { name: 'instances_output', group: 1, binding: 4, resource: 'INSTANCES', access: 'WRITE_RGBA32_UINT' },
  ]);
});

test('a binding of an unsupported type is rejected with its file and line', () => {
  const file = { path: 'bindings.wgsl', text: '\n@group(0) @binding(1) var noise: texture_3d<f32>;' };
  assert.throws(() => readBindings(file), /bindings.wgsl:2: `noise` has the type texture_3d/);
});

test('an entry point uses what it calls, and not members or comments of the same name', () => {
  const text = `var a: sampler;\nvar b: sampler;\nfn f() {\n  g(x.b); // b\n}\nfn g() {\n  _ = a;\n}`;
  assert.deepEqual([...findUsedNames([{ path: 'passes.wgsl', text }], ['f'])], ['f', 'g', 'a']);
});
