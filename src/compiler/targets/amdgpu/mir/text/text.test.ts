import { expect, test } from 'vitest';
import { planFor, startProgram, type PlanRequest } from '../../../../../engine/plan.ts';
import { backendTrials } from '../../../../../testing/fuzz/campaigns.ts';
import { parseIr } from '../../../../../testing/ir/text.ts';
import { runPipeline, runToEnd } from '../../../../pass/driver.ts';
import { MachineModule } from '../module.ts';
import { printMachineModule } from './print.ts';
import { readMachineModule } from './read.ts';

const EXAMPLES = import.meta.glob<string>('../../../../../testing/fixtures/shaders/*.{ps,vs}.ll', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const withoutComments = (assembly = '') => assembly.replace(/\s*;.*/g, '');

/** Compiles twice: straight through, and going on from the text after every machine pass. */
function expectSameThroughText(source: string, request: PlanRequest) {
  const module = parseIr(source);
  const plan = planFor(module, { verifyMachineCode: true, ...request });
  const program = startProgram(module, plan);
  let reread: MachineModule | undefined;
  for (const { scheduled, failure } of runPipeline(program, plan.passes, plan.options)) {
    expect(failure).toBeUndefined();
    if (!(program.machine instanceof MachineModule)) continue;
    if (reread) runToEnd({ module: reread.source, machine: reread }, [scheduled], plan.options);
    if (program.machine.assembly) break;
    const text = printMachineModule(reread ?? program.machine);
    reread = readMachineModule(text, plan.options);
    const code = (whole: string) => whole.slice(whole.indexOf('\nmachine @'));
    expect(code(printMachineModule(reread)), scheduled.pass.name).toBe(code(text));
  }
  expect(reread?.assembly).toContain('s_endpgm');
  expect(withoutComments(reread?.assembly)).toBe(withoutComments(program.machine?.assembly));
}

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])(
  'kernel %i gives the same assembly through text',
  { timeout: 60_000 },
  (seed) => {
    const [{ source, request }] = backendTrials(seed, { size: 3 });
    expectSameThroughText(source, request);
  },
);

test.each(Object.keys(EXAMPLES))('%s gives the same assembly through text', { timeout: 60_000 }, (path) => {
  expectSameThroughText(EXAMPLES[path], { target: 'gfx1100' });
});

test.each([
  ['v0 = v_mov_b23 1', "unknown opcode 'v_mov_b23'"],
  ['s_branch %bb.7', 'there is no block bb.7'],
  ['%v0 = copy %s0', 'the number 0 is used in two banks'],
  ['v0 = ds_read_b32 v1 ofset:4', "unknown modifier 'ofset'"],
  ['s_waitcnt wait:{vm: 0', 'expected the rest of a value'],
])('%s is refused at its line', (line, message) => {
  const text = `define amdgpu_kernel void @k() { ret void }\nmachine @k\nbb.0:\n  ${line}\n`;
  expect(() => readMachineModule(text, { cpu: 'gfx900' })).toThrow(
    expect.objectContaining({ message: expect.stringContaining(message), span: expect.objectContaining({ line: 4 }) }),
  );
});
