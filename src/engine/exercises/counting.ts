/** Counts in the IR itself, so that no name or comment can pass for what a goal asks. */
import { blocksInReversePostorder } from '../../compiler/analysis/block-graph.ts';
import { cycleInfo, loopInfo } from '../../compiler/analysis/loops.ts';
import { uniformity } from '../../compiler/analysis/uniformity.ts';
import type { Block } from '../../compiler/ir/block.ts';
import { calledFunction } from '../../compiler/ir/calls.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { OPCODES } from '../../compiler/ir/opcodes.ts';
import { printInstruction } from '../../compiler/text/printer.ts';
import { COUNTED_SHAPES, type Counted } from '../../protocol/index.ts';
import { functionsReached } from '../bisect/subjects.ts';
import { code, listed, Uncheckable } from './assessment.ts';

type Shape = (typeof COUNTED_SHAPES)[number];

const branches = (block: Block): boolean => new Set(block.successors()).size > 1;

/** Whether a block is the thing, ends in it or heads it. */
const SHAPES: Record<Shape, (block: Block, fn: Func) => boolean> = {
  block: () => true,
  'conditional branch': branches,
  'divergent branch': (block, fn) => branches(block) && uniformity(fn).hasDivergentTerminator(block),
  loop: (block, fn) => loopInfo(fn).isHeader(block),
  'irreducible cycle': (block, fn) =>
    cycleInfo(fn).isHeader(block) && (cycleInfo(fn).loopOf(block)?.entries().length ?? 0) > 1,
};

function shapeNamed(counted: Counted): Shape | undefined {
  return COUNTED_SHAPES.find((shape) => shape === counted);
}

/** Their ids. What the function calls is counted with it, and what its entry cannot reach is not. */
export function findCounted(entry: Func, counted: Counted): number[] {
  const shape = shapeNamed(counted);
  const matches = shape ? undefined : instructionMatcher(counted);
  return functionsReached(entry)
    .filter((fn) => !fn.isDeclaration)
    .flatMap((fn) =>
      blocksInReversePostorder(fn).flatMap((block) => {
        if (matches) return [...block.instructions].filter(matches).map(({ id }) => id);
        return shape && SHAPES[shape](block, fn) ? [block.id] : [];
      }),
    );
}

function instructionMatcher(counted: Counted): (inst: Instruction) => boolean {
  const [first, ...flags] = counted.trim().split(/\s+/);
  if (first.startsWith('@')) return (inst) => `@${calledFunction(inst)?.name}.`.startsWith(`${first}.`);
  if (!Object.hasOwn(OPCODES, first)) {
    const choices = listed(['opcodes', 'callees', ...COUNTED_SHAPES.map(code)]);
    throw new Uncheckable(`The exercise counts ${code(counted)}, but only ${choices} can be counted.`);
  }
  return (inst) => inst.opcode === first && flags.every((flag) => printInstruction(inst).split(/[ ,]/).includes(flag));
}

/** `no loop`, `2 conditional branches`, `1 call of @f`. */
export function describeCount(count: number, counted: Counted): string {
  const amount = count === 0 ? 'no' : String(count);
  const plural = count > 1 ? 's' : '';
  if (shapeNamed(counted)) return `${amount} ${counted}${plural && counted.endsWith('ch') ? 'es' : plural}`;
  if (counted.startsWith('@')) return `${amount} call${plural} of ${code(counted)}`;
  return `${amount} ${code(counted)} instruction${plural}`;
}
