import { expect, test } from 'vitest';
import { runModule, STAGES } from '../../testing/shaders/hlsl-runs.ts';
import { errorsOf, moduleOf } from '../../testing/shaders/vulkan.ts';
import { glslFrontend } from './glsl.ts';
import { languageOf, loadFrontend } from './index.ts';

const SHADERTOY = 'void mainImage(out vec4 c, in vec2 p) { c = vec4(p, iResolution.y, 0); }';
const WEBGL_1 = 'precision mediump float; void main() { gl_FragColor = vec4(gl_FragCoord.xy, 2.0, 1.0); }';
const WEBGL_2 =
  '#version 300 es\nout highp vec4 c; void main() { c = vec4(gl_FragCoord.xy, 2, dFdy(gl_FragCoord.y)); }';
const OPENGL = '#version 330 core\nuniform float unused; out vec4 c; void main() { c = vec4(gl_FragCoord.xy, 2, 1); }';
const VULKAN = '#version 450\nlayout(location = 0) out vec4 c; void main() { c = vec4(gl_FragCoord.xy, 2, 1); }';

test.each([
  ['Shadertoy GLSL', SHADERTOY, [1.5, 0.5]],
  ['WebGL 1 GLSL', WEBGL_1, [1.5, 0.5]],
  ['WebGL 2 GLSL', WEBGL_2, [1.5, 0.5]],
  ['OpenGL GLSL 3.30', OPENGL, [1.5, 0.5]],
  ['Vulkan GLSL 4.50', VULKAN, [0.5, 1.5]],
])('%s is recognised, and counts its rows its own way', (description, text, [top, bottom]) => {
  expect(languageOf({ text })).toBe('glsl');
  expect(glslFrontend.read({ text }).description).toBe(description);
  for (const request of Object.values(STAGES)) {
    const results = runModule(moduleOf(glslFrontend, { text }), { madeUp: true, draw: { size: [1, 2] } }, request);
    expect(results['out.location0']).toEqual([0.5, top, 2, 1, 0.5, bottom, 2, 1]);
  }
});

test.each([
  ['void main() {}', 'a.vert', 'vertex'],
  ['void main() {}', 'a.comp.glsl', 'compute'],
  ['attribute vec4 p; void main() { gl_Position = p; }', '', 'vertex'],
  ['#version 450\nlayout(local_size_x = 8) in; void main() {}', '', 'compute'],
  ['#version 450\n#pragma shader_stage(vertex)\nvoid main() {}', 'a.glsl', 'vertex'],
])('the stage of %j named %j', (text, name, stage) => {
  expect(glslFrontend.read({ text, name }).shader?.profile).toBe(stage);
});

test.each([
  'layout(local_size_x_id = 3) in; layout(local_size_x = 4) in;',
  'layout(local_size_x = 4) in; layout(local_size_x_id = 3) in;',
])('a local size is specialised in %s', (layouts) => {
  const text = `#version 450\n${layouts}\nlayout(binding = 0) buffer B { uint size; }; void main() { size = gl_WorkGroupSize.x; }`;
  const launch = { resources: { binding0: { type: 'u32', buffer: [0] } } };
  const sizeUnder = (flags: string[]) =>
    runModule(moduleOf(glslFrontend, { text, flags }), launch, Object.values(STAGES)[0]).binding0;
  expect([sizeUnder([]), sizeUnder(['-spec', '3=2'])]).toEqual([[4], [2]]);
});

test.each([
  ['glsl', `// Was: float4 main() : SV_Target\n${SHADERTOY}`],
  ['glsl', `/* From WGSL:\n@fragment fn main()\nimport noise;\n*/\n${WEBGL_1}`],
  ['glsl', '#define float4 vec4\n#define float2 vec2\nvoid mainImage(out float4 c, float2 p) { c = p.xyxy; }'],
  ['hlsl', `/*\n${VULKAN}\n*/\nfloat4 main() : SV_Target { return 1; }`],
])('a ported shader is %s: %#', (language, text) => {
  expect(languageOf({ text })).toBe(language);
});

test('loose uniforms are set by name, and a combined sampler is one entry', () => {
  const text = `uniform sampler2D image; uniform vec2 shift; uniform mat2 turn;
    void main() { gl_FragColor = vec4(turn * shift, texture2D(image, vec2(0.75, 0.5)).r, 1.0); }`;
  const image = { texture: '2d', size: [2, 1], type: 'f32', buffer: [7, 9], sampler: { min: 'point', mag: 'point' } };
  const constants = { shift: [1, 10], turn: [1, 2, 3, 4] };
  const launch = { madeUp: true, draw: { size: [1, 1] }, constants, resources: { binding0: image } };
  for (const request of Object.values(STAGES))
    expect(runModule(moduleOf(glslFrontend, { text }), launch, request)['out.location0']).toEqual([21, 43, 9, 1]);
});

test.each([
  ['float x = lerp(0.0, 1.0, 0.5);', "'lerp' is HLSL; GLSL has 'mix'"],
  ['vec3 v = vec4(1);', 'vec3'],
  ['c.xx = vec2(1);', 'repeats a component'],
  ['iTime = 1.0;', 'iTime'],
  ['float x = iGlobalTime;', "now called 'iTime'"],
  ['c = texture(iChannel0, 1.0);', 'texture'],
  ['c *= projectionMatrix;', "three.js would add 'uniform mat4 projectionMatrix;'"],
  ['c.x = gl_DepthRange.far;', 'built-in state is not supported'],
  ['break;', 'break'],
  ['c = vec4(1', 'expected'],
])('an error in %s points into the user’s text', (line, words) => {
  const [error] = errorsOf(glslFrontend, { text: `// A comment.\nvoid mainImage(out vec4 c, vec2 p) {\n${line} }` });
  expect(error).toMatch(/^3: /);
  expect(error).toContain(words);
});

test.each([
  ['#version 450\nvoid main() { EmitVertex(); }', '2: geometry shaders are not supported'],
  ['#version 460\n#extension GL_EXT_ray_query : require', '2: the extension GL_EXT_ray_query is not supported'],
  ['#version 300\nvoid main() {}', "1: write '#version 300 es'"],
  ['#version 450\nvoid f() { f(); }\nvoid main() { f(); }', 'recurs'],
  [`#version 450\nint x = ${'('.repeat(5000)}1${')'.repeat(5000)};`, 'nested more than'],
])('refuses %#', (text, words) => {
  expect(errorsOf(glslFrontend, { text }).join('\n')).toContain(words);
});

test('the editor’s questions are answered while there is an error', () => {
  const text =
    'float wave(float t) { return sin(t); }\nvoid mainImage(out vec4 c, vec2 p) {\n  c.x = wave(iTime);\n  c.\n}';
  const queries = glslFrontend.queries({ text });
  expect(JSON.stringify(queries.hover({ line: 3, column: 15 }))).toContain('Seconds since the start');
  expect(queries.definition({ line: 3, column: 10 })).toMatchObject({ line: 1, column: 7 });
  expect(JSON.stringify(queries.rename({ line: 1, column: 8 }, 'swell')).match(/"line":\d/g)).toEqual([
    '"line":1',
    '"line":3',
  ]);
  expect(JSON.stringify(queries.completions({ line: 4, column: 5 }))).toContain('"xy"');
});

test.each([
  ['@fragment fn main() -> @location(0) vec4<f32> { return vec4(1.0); }', '', 'naga shader.wgsl shader.spv'],
  ['float4 main() : SV_Target { return 1; }', 'a.slang', 'slangc shader.slang -target spirv'],
  ['#include <metal_stdlib>\nusing namespace metal;', '', 'xcrun metal'],
])('another language gets its command: %#', async (text, name, command) => {
  expect(errorsOf(await loadFrontend({ text, name }), { text, name })).toEqual([expect.stringContaining(command)]);
});
