// Runs generated pixel shaders through the backend and compares their results. docs/running.md has the options.

import { parseArgs } from 'node:util';
import { checkPixelShader, PIXEL_GENERATORS } from '../../src/testing/fuzz/pixels.ts';

const { values } = parseArgs({
  allowPositionals: true,
  options: { from: { type: 'string', default: '0' }, count: { type: 'string', default: '200' } },
});
const [from, count] = [values.from, values.count].map(Number);
let failures = 0;
for (let seed = from; seed < from + count; seed++) {
  for (const [name, generate] of Object.entries(PIXEL_GENERATORS)) {
    try {
      checkPixelShader(generate, seed);
    } catch (error) {
      failures++;
      console.log(`${name} seed ${seed}: ${count === 1 ? String(error) : String(error).split('\n')[0]}`);
    }
  }
}
console.log(`${count} pixel shaders of each kind, ${failures} failed`);
process.exitCode = failures > 0 || !(count > 0) ? 1 : 0;
