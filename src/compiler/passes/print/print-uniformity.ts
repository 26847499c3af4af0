// `print<uniformity>`, in LLVM's format. Its remarks give the cause of each divergence, which LLVM does not record.

import type { Loop } from '../../analysis/loops.ts';
import { type DivergenceCause, type Uniformity, uniformity } from '../../analysis/uniformity.ts';
import type { Block } from '../../ir/block.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { printInstruction, printType, printValue } from '../../text/printer.ts';
import { bareName, describeCycle } from './print-loops.ts';

export const printUniformity: FunctionPass = {
  name: 'print<uniformity>',
  unit: 'function',
  summary: 'Print which values and branches can differ between lanes',
  explanation:
    'A uniform value is the same in all lanes that compute it together, so it can live in a scalar register, and a ' +
    'branch on it is a plain jump. A divergent value needs a vector register, and a branch on it needs a lane mask.',
  run(fn, context) {
    const result = uniformity(fn);
    const lines = result.hasDivergence ? reportLines(fn, result) : ['ALL VALUES UNIFORM'];
    context.print(`UniformityInfo for function '${fn.name}':\n${lines.join('\n')}\n`);
    for (const value of [...fn.arguments, ...fn.instructions()]) {
      const cause = result.causeOf(value);
      const isBranch = value.kind === 'instruction' && value.successors().length > 1;
      if (!cause || (value.type.kind === 'void' && !isBranch)) continue;
      const subject = isBranch ? `The branch in ${printValue(value.block)}` : printValue(value);
      context.remark(`${subject} is divergent because ${explain(cause)}`, value);
    }
  },
};

function explain(cause: DivergenceCause): string {
  switch (cause.kind) {
    case 'source':
      return cause.reason;
    case 'operand':
      return `it depends on ${printValue(cause.operand)}`;
    case 'join':
      return `lanes that part in ${printValue(cause.branch.block)} bring it different values`;
    case 'loop-exit':
      return `it reads ${printValue(cause.operand)} after a loop that lanes leave in different iterations`;
    case 'irreducible':
      return `lanes that part in ${printValue(cause.branch.block)} run its irreducible cycle out of step`;
  }
}

function reportLines(fn: Func, result: Uniformity): string[] {
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const cycleLines = (cycles: Iterable<Loop>): string[] => [...cycles].map((cycle) => `  ${describeCycle(cycle)}`);
  const argumentLines = fn.arguments
    .filter((argument) => result.isDivergent(argument))
    .map((argument) => `  DIVERGENT: ${printType(argument.type)} ${printValue(argument)}`);
  const temporalLines = result.temporalDivergences.flatMap(({ value, user, cycle }) => [
    `Value         :  ${printInstruction(value)}`,
    `Used by       :  ${printInstruction(user)}`,
    `Outside cycle :${describeCycle(cycle)}\n`,
  ]);
  return [
    ...section('DIVERGENT ARGUMENTS:', argumentLines),
    ...section('CYCLES ASSUMED DIVERGENT:', cycleLines(result.assumedDivergentCycles)),
    ...section('CYCLES WITH DIVERGENT EXIT:', cycleLines(result.divergentExitCycles)),
    ...section('\nTEMPORAL DIVERGENCE LIST:', temporalLines),
    ...[...fn.blocks].flatMap((block) => blockLines(block, result)),
  ];
}

function blockLines(block: Block, result: Uniformity): string[] {
  const line = (inst: Instruction): string =>
    `${result.isDivergent(inst) ? '  DIVERGENT:' : ''}`.padEnd(15) + printInstruction(inst);
  const definitions = [...block.instructions].slice(0, -1).map(line);
  return [
    `\nBLOCK ${bareName(block)}`,
    'DEFINITIONS',
    ...definitions,
    'TERMINATORS',
    line(block.terminator),
    'END BLOCK',
  ];
}
