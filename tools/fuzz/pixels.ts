// Runs generated pixel shaders through the backend and compares their results. docs/running.md has the options.

import { parseArgs } from 'node:util';
import { checkPixelShader, PIXEL_GENERATORS } from '../../src/testing/fuzz/pixels.ts';

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string', default: '200' },
    only: { type: 'string' },
    verify: { type: 'boolean', default: false },
  },
});
const [from, count] = [values.from, values.count].map(Number);
const generators = Object.entries(PIXEL_GENERATORS).filter(([name]) => name === (values.only ?? name));

let failures = 0;
for (let seed = from; seed < from + count; seed++) {
  for (const [name, generate] of generators) {
    try {
      checkPixelShader(generate, seed, { verifies: values.verify });
    } catch (error) {
      failures++;
      console.log(`${name} seed ${seed}: ${count === 1 ? String(error) : String(error).split('\n')[0]}`);
    }
  }
}
console.log(`${count * generators.length} pixel shaders, ${failures} failed`);
process.exitCode = failures > 0 || !(count * generators.length > 0) ? 1 : 0;
