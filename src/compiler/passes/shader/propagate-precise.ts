/**
 * Takes the fast-math flags off all the arithmetic that feeds a value marked precise, and removes the marks. It expects
 * calls to be inlined, and must run before any pass that makes use of those flags.
 *
 * Upstream counterpart: DXC's `DxilPrecisePropagatePass`. Like it, we follow the conditions that choose a phi's value.
 */
import { blockOperation } from '../../analysis/alias.ts';
import { dominatorTree } from '../../analysis/dominators.ts';
import { reachableFrom } from '../../graph/orders.ts';
import { finalUses, underlyingObject } from '../../ir/addressing.ts';
import { calledFunction } from '../../ir/calls.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { FAST_MATH } from '../../ir/opcodes.ts';
import type { Phi } from '../../ir/phi.ts';
import { PRECISE_MARKER } from '../../ir/shader/markers.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { counted } from '../../pass/wording.ts';

export const propagatePrecise: FunctionPass = {
  name: 'propagate-precise',
  unit: 'function',
  summary: 'Forbid fast math in all that a precise value depends on',
  explanation:
    'Shader arithmetic may normally be reordered and fused, so two shaders can compute slightly different positions for ' +
    'one vertex. `precise` forbids that for a variable and for everything that it is computed from. This pass follows ' +
    'each such value back through its operands, memory and branches, and takes the `fast` flags off.',
  run: propagate,
};

function propagate(fn: Func, context: PassContext): void {
  const marks = fn.instructions().filter((inst) => calledFunction(inst)?.name.startsWith(PRECISE_MARKER));
  const feeding = [...reachableFrom<Value>(marks, inputsOf)].filter((value) => value.kind === 'instruction');
  const loose = feeding.filter((inst) => (inst.flags & FAST_MATH) !== 0);
  for (const inst of loose) inst.setFlags(inst.flags & ~FAST_MATH);
  for (const mark of marks) mark.erase();
  if (loose.length > 0)
    context.remark(`Made ${counted(loose.length, 'operation')} precise`, ...loose.slice(0, MOST_SUBJECTS));
}

const MOST_SUBJECTS = 1000;

function inputsOf(value: Value): Value[] {
  if (value.kind === 'variable' || (value.kind === 'instruction' && value.opcode === 'alloca')) return writersOf(value);
  if (value.kind !== 'instruction') return [];
  const operands = value
    .operands()
    .map((operand) => (operand.type.kind === 'pointer' ? underlyingObject(operand) : operand));
  return value.is('phi') ? [...operands, ...branchesChoosing(value)] : operands;
}

function writersOf(object: Value): Instruction[] {
  return finalUses(object).flatMap(({ user }) => (user.opcode === 'store' || blockOperation(user) ? user : []));
}

/** Those between the phi and the nearest block that all paths to it pass. */
function branchesChoosing({ block }: Phi): Instruction[] {
  const top = dominatorTree(block.function).idom(block);
  const between = reachableFrom(block.predecessors(), (each) => (each === top ? [] : each.predecessors()));
  return [...between].map(({ terminator }) => terminator);
}
