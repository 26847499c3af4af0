/**
 * Finds which input each request to interpolate again is about. It expects calls to be inlined and variables to be
 * values.
 *
 * Upstream counterpart: DXC's `DxilLegalizeEvalOperations`.
 */
import { Builder } from '../../ir/builder.ts';
import { callArguments, intrinsicName } from '../../ir/calls.ts';
import { i32Constant, poisonConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isCastOpcode } from '../../ir/opcodes.ts';
import { EVALUATIONS_OF_VALUES } from '../../ir/shader/markers.ts';
import { scalarCount, scalarOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { InputError } from '../../support/diagnostics.ts';

type Call = Instruction<'call'>;

export const traceInputs: FunctionPass = {
  name: 'trace-inputs',
  unit: 'function',
  summary: 'Find the inputs that EvaluateAttribute and GetAttributeAtVertex are about',
  explanation:
    'These functions take what looks like a value, but they interpolate the input that it came from at another place. ' +
    'This pass follows each component back through copies and swizzles to the input, and asks for that by number.',
  run: traceAll,
};

function traceAll(fn: Func, context: PassContext): void {
  for (const inst of fn.instructions()) {
    const operation = EVALUATIONS_OF_VALUES.get(intrinsicName(inst) ?? '');
    if (!operation || !inst.is('call')) continue;
    const builder = Builder.before(inst);
    const lanes = Array.from({ length: scalarCount(inst.type) }, (_, lane) => evaluateLane(inst, operation, lane));
    const insert = (vector: Value, scalar: Value, lane: number): Value => builder.insertElement(vector, scalar, lane);
    context.remark('Found the input to interpolate again', inst);
    inst.replaceWith(inst.type.kind === 'vector' ? lanes.reduce(insert, poisonConstant(inst.type)) : lanes[0]);
  }
}

function evaluateLane(call: Call, operation: string, first: number): Value {
  const builder = Builder.before(call);
  const [traced, ...where] = callArguments(call);
  const casts: Instruction[] = [];
  const seen = new Set<Value>();
  let [value, lane]: [Value | undefined, number] = [traced, first];
  while (value?.kind === 'instruction' && !seen.has(value)) {
    seen.add(value);
    if (value.is('call') && intrinsicName(value) === 'llvm.dx.load.input') {
      const [id, row, column] = callArguments(value);
      if (column.kind !== 'int') break;
      const type = scalarOf(value.type);
      const evaluated = builder.intrinsic(operation, [type], type, [
        id,
        row,
        i32Constant(column.value + BigInt(lane)),
        ...where,
      ]);
      return casts.reduceRight<Value>(
        (each, { opcode, type }) => (isCastOpcode(opcode) ? builder.cast(opcode, each, scalarOf(type)) : each),
        evaluated,
      );
    }
    if (isCastOpcode(value.opcode)) casts.push(value);
    [value, lane] = sourceOf(value, lane);
  }
  throw new InputError('this needs an input of the shader, as it came in and with constant indices', call.origin.span);
}

/** Where an instruction that only moves or converts lanes got one of them. */
function sourceOf(inst: Instruction, lane: number): [Value | undefined, number] {
  const [first, second, third] = inst.operands();
  if (isCastOpcode(inst.opcode) && scalarCount(first.type) === scalarCount(inst.type)) return [first, lane];
  if (inst.opcode === 'extractelement' && second.kind === 'int') return [first, Number(second.value)];
  if (inst.opcode === 'insertelement' && third.kind === 'int')
    return Number(third.value) === lane ? [second, 0] : [first, lane];
  if (!inst.is('shufflevector')) return [undefined, 0];
  const [picked, length] = [inst.data.mask[lane], scalarCount(first.type)];
  return picked < 0 ? [undefined, 0] : [picked < length ? first : second, picked % length];
}
