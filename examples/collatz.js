// Takes one kernel through each function of the API. In a clone: npm run build:api && node examples/collatz.js
import { readFileSync } from 'node:fs';
import { compile, parse, ReconvergeError, run, runPipeline } from 'reconverge';

const source = readFileSync(new URL('collatz.ll', import.meta.url));

const { functions, target } = parse(source);
console.log(`@${functions[0]} is for ${target}`);

const { ir, remarks } = runPipeline(source, 'structurizecfg');
for (const { pass, message } of remarks) console.log(`${pass}: ${message}`);

console.log(compile(ir, { target: 'gfx1030' }).assembly);

/** @type {import('reconverge').Launch} */
const launch = { workgroupSize: [4], args: [{ type: 'i32', buffer: [1, 2, 3, 4] }] };
console.log('interpreted:', run(source, launch).buffers[0].join(' '));
console.log('emulated:', run(source, launch, { target: 'gfx1030' }).buffers[0].join(' '));

try {
  run(source, { ...launch, workgroupSize: [5] });
} catch (error) {
  if (!(error instanceof ReconvergeError)) throw error;
  console.log(`with a lane too many: ${error.message}`);
}
