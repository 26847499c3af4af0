// `tools/lavapipe/main.ts --record` wrote each shader's SPIR-V, and the words that Mesa's lavapipe leaves.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disassemble } from '../../compiler/frontend/spirv/disassemble.ts';
import { STAGES } from '../../testing/shaders/hlsl-runs.ts';
import { computeShaderNames, dispatch, moduleOf, VULKAN_FIXTURES } from '../../testing/shaders/vulkan.ts';
import { glslFrontend } from './glsl.ts';
import { spirvFrontend } from './spirv.ts';

describe.each(computeShaderNames())('%s', (name) => {
  const read = (ending: string) => readFileSync(join(VULKAN_FIXTURES, `${name}.${ending}`));
  const expected = read('words').toString().trim().split(' ').map(Number);

  test.each(Object.entries(STAGES))('gives lavapipe’s buffer at the stage %s', (_, request) => {
    expect(dispatch(moduleOf(glslFrontend, { text: read('comp').toString() }), request)).toEqual(expected);
    expect(dispatch(moduleOf(spirvFrontend, { text: disassemble(read('spv')) }), request)).toEqual(expected);
  });
});
