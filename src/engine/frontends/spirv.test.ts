import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disassemble } from '../../compiler/frontend/spirv/disassemble.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { Random } from '../../compiler/support/random.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { runModule, STAGES } from '../../testing/shaders/hlsl-runs.ts';
import { computeShaderNames, errorsOf, moduleOf, VULKAN_FIXTURES } from '../../testing/shaders/vulkan.ts';
import { loadFileText } from '../paste/file-text.ts';
import { languageOf } from './index.ts';
import { spirvFrontend } from './spirv.ts';

const binary = (name: string) => Uint8Array.from(readFileSync(join(VULKAN_FIXTURES, `${name}.spv`)));

const TWO_ENTRIES = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %paint "paint" %colour
OpEntryPoint GLCompute %idle "idle"
OpExecutionMode %paint OriginUpperLeft
OpExecutionMode %idle LocalSize 1 1 1
%file = OpString "paint.frag"
OpSource GLSL 450 %file "void main() {
  colour = LEVEL + LEVEL;
}"
OpName %level "LEVEL"
OpDecorate %colour Location 0
OpDecorate %level SpecId 7
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Output %float
%colour = OpVariable %pointer Output
%level = OpSpecConstant %float 0.25
%paint = OpFunction %void None %procedure
%1 = OpLabel
OpLine %file 2 0
%twice = OpFAdd %float %level %level
OpStore %colour %twice
OpReturn
OpFunctionEnd
%idle = OpFunction %void None %procedure
%2 = OpLabel
OpReturn
OpFunctionEnd
`;
const paint = (...flags: string[]) => ({ text: TWO_ENTRIES, flags: ['-E', 'paint', ...flags] });

test('a binary opens as text with its names, in either byte order', async () => {
  const bytes = binary('atomics');
  const text = await loadFileText(bytes);
  expect(languageOf({ text })).toBe('spirv');
  expect(text).toMatch(/%count = OpVariable \S+ Workgroup/);
  expect(await loadFileText(Buffer.from(bytes).swap32())).toBe(text);
});

test('several entry points are offered by name', () => {
  expect(errorsOf(spirvFrontend, { text: TWO_ENTRIES })).toEqual([
    '3: there are several entry points, so choose one with -E: paint (fragment), idle (compute)',
  ]);
  expect(spirvFrontend.read({ text: TWO_ENTRIES, flags: ['-T', 'cs_6_0'] }).shader?.entry).toBe('idle');
});

test.each([
  [[], 0.5],
  [['-spec', '7=2'], 4],
  [['-spec', 'LEVEL=-1'], -2],
])('a specialisation constant under %j', (flags, value) => {
  expect(printModule(moduleOf(spirvFrontend, paint(...flags)))).toMatch(/%level = call .*spec.constant/);
  for (const request of Object.values(STAGES)) {
    const results = runModule(moduleOf(spirvFrontend, paint(...flags)), { draw: { size: [1, 1] } }, request);
    expect(results['out.location0']).toEqual([value]);
  }
});

test('code leads to its instruction, and to the line of an embedded source', () => {
  const instructions = moduleOf(spirvFrontend, paint())
    .definitions()
    .flatMap((fn) => [...fn.instructions()]);
  const { span, inlinedAt } = instructions.find(({ opcode }) => opcode === 'fadd')!.origin;
  expect([span?.line, inlinedAt?.[0].line]).toEqual([23, 9]);
});

test.each([
  ['OpCapability Shader', 'OpCapability RayQueryKHR', '1: Reconverge lacks the capability RayQueryKHR'],
  ['%level %level', '%level %missing', '23: '],
  ['%level %level', '%level %colour', '23: '],
  ['OpFAdd', 'OpFAd', '23: '],
])('refuses %s as %s', (right, wrong, start) => {
  const [error] = errorsOf(spirvFrontend, { ...paint(), text: TWO_ENTRIES.replace(right, wrong) });
  expect(error.slice(0, start.length)).toBe(start);
});

/** What is said of a file. Anything but an `InputError` is our fault, and fails the test. */
function complaint(bytes: Uint8Array): string | undefined {
  try {
    const reading = spirvFrontend.read({ text: disassemble(bytes) });
    return reading.diagnostics.at(0)?.message;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return error.message;
  }
}

describe.each(computeShaderNames())('a damaged %s', (name) => {
  const bytes = binary(name);
  const random = new Random(bytes.length);

  test('is said to be cut short', () => {
    expect(() => disassemble(bytes.subarray(0, 20))).toThrow('cut short');
    for (let trial = 0; trial < 60; trial++) {
      const length = random.between(4, bytes.length - 1);
      expect(complaint(bytes.subarray(0, length)), `${length} bytes`).toContain('cut short');
    }
  });

  test('is read or refused, and never crashes the reader', () => {
    const refused = Array.from({ length: Number(process.env.SPIRV_TRIALS ?? 80) }, () => {
      const words = new Uint32Array(bytes.slice().buffer);
      const at = random.between(5, words.length - 1);
      words[at] = random.pick([words[at] + 1, words[at] ^ (1 << random.below(32)), random.below(words[3]), 0]);
      return complaint(new Uint8Array(words.buffer));
    }).filter(Boolean);
    expect(refused.length).toBeGreaterThan(20);
  });
});
