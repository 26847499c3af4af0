// Runs our Vulkan compute shaders on Mesa's lavapipe, and compares its buffers with ours: from the GLSL, and from
// glslang's SPIR-V with and without `spirv-opt -O`. `--record` renews the SPIR-V and the results that the unit tests
// use.

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSourceText } from '../../src/cli/files.ts';
import { loadFrontend } from '../../src/engine/frontends/index.ts';
import { STAGES } from '../../src/testing/shaders/hlsl-runs.ts';
import { computeShaderNames, dispatch, GROUPS, INPUT, moduleOf } from '../../src/testing/shaders/vulkan.ts';
import { VULKAN_FIXTURES, withoutTrailingZeros } from '../../src/testing/shaders/vulkan.ts';

const scratch = mkdtempSync(join(tmpdir(), 'lavapipe-'));
const program = join(scratch, 'dispatch');
execFileSync('clang-22', ['tools/lavapipe/dispatch.c', '-lvulkan', '-o', program]);

function onLavapipe(path: string): number[] {
  const env = { ...process.env, VK_LOADER_DRIVERS_SELECT: 'lvp_*', XDG_RUNTIME_DIR: scratch };
  const bytes = execFileSync(program, [path, String(GROUPS)], { input: INPUT, env });
  return withoutTrailingZeros([...new Uint32Array(Uint8Array.from(bytes).buffer)]);
}

let [same, total] = [0, 0];
for (const name of computeShaderNames()) {
  const glsl = join(VULKAN_FIXTURES, `${name}.comp`);
  const [plain, optimised] = [`${name}.spv`, `${name}.opt.spv`].map((file) => join(scratch, file));
  execFileSync('glslangValidator', ['--target-env', 'vulkan1.2', glsl, '-o', plain]);
  execFileSync('spirv-opt', ['--scalar-block-layout', '-O', plain, '-o', optimised]);
  if (process.argv.includes('--record')) {
    copyFileSync(plain, join(VULKAN_FIXTURES, `${name}.spv`));
    writeFileSync(join(VULKAN_FIXTURES, `${name}.words`), `${onLavapipe(plain).join(' ')}\n`);
  }
  for (const path of [glsl, plain, optimised]) {
    const expected = onLavapipe(path === glsl ? plain : path);
    const source = { text: (await readSourceText(path)).text, name: path };
    const frontend = await loadFrontend(source);
    for (const [stage, request] of Object.entries(STAGES)) {
      const ours = dispatch(moduleOf(frontend, source), request);
      const differing = [...INPUT.keys()].filter((at) => !Object.is(ours[at], expected[at]));
      total++;
      if (differing.length === 0) same++;
      else
        console.log(
          `${path}, ${stage}: ${differing.map((at) => `word ${at} is ${ours[at]}, not ${expected[at]}`).join('; ')}`,
        );
    }
  }
}
rmSync(scratch, { recursive: true });
console.log(`the same buffers as lavapipe ${same}/${total}`);
process.exitCode = same === total ? 0 : 1;
