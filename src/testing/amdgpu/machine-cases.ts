/**
 * Runs `.mir` files, in the form that amdgpu/mir/text/print.ts describes, as tests. They take the comments that
 * ir-cases.ts lists, except `EXECUTE`, and one more:
 *
 *     ; TARGET: gfx1100 wave64   the processor, and the wave size if it is not the usual one
 *
 * A file with no IR gets an empty kernel `@k`. The code is verified before the passes and after each.
 */
import { expect, test } from 'vitest';
import { runToEnd } from '../../compiler/pass/driver.ts';
import { schedule, type Options } from '../../compiler/pass/pass.ts';
import { defined } from '../../compiler/support/assert.ts';
import { printMachineFunction } from '../../compiler/targets/amdgpu/mir/text/print.ts';
import { readMachineModule } from '../../compiler/targets/amdgpu/mir/text/read.ts';
import { amdgpuPasses } from '../../compiler/targets/amdgpu/pipeline.ts';
import { checkCase, type CaseOutput, type Directives } from '../ir/cases.ts';

const EMPTY_KERNEL = 'define amdgpu_kernel void @k() { ret void }';

export function testMachineCases(files: Record<string, string>): void {
  for (const [path, source] of Object.entries(files)) test(path, () => checkCase(source, (all) => run(source, all)));
}

function run(source: string, all: Directives): CaseOutput {
  const [cpu, wave] = all('TARGET')[0].split(' ');
  const waveSize = ([32, 64] as const).find((size) => wave === `wave${size}`);
  const options: Options = { cpu, waveSize, triple: 'amdgcn-amd-amdhsa', verifyMachineCode: true };
  // On the first line, so that errors keep their line numbers.
  const machine = readMachineModule(/^define /m.test(source) ? source : `${EMPTY_KERNEL} ${source}`, options);
  expect(machine.functions.flatMap((fn) => fn.verify().map(({ message }) => message))).toEqual([]);
  const passes = all('PASSES')
    .flatMap((list) => list.split(','))
    .map((name) =>
      schedule(
        defined(
          amdgpuPasses.find((pass) => pass.name === name),
          `the pass ${name}`,
        ),
      ),
    );
  const reports = runToEnd({ module: machine.source, machine }, passes, options);
  return {
    text: machine.assembly ?? machine.machineFunctions.map(printMachineFunction).join('\n'),
    remarks: reports.flatMap(({ remarks }) => remarks),
  };
}
