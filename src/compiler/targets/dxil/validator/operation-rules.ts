// Calls: which operations exist, for which types, in which stages and from which shader model.

import { callArguments, type CallSite } from '../../../ir/calls.ts';
import type { Func } from '../../../ir/function.ts';
import { dxilOperation, type DxilOperation } from '../operations.ts';
import { describeShader } from '../shader.ts';
import type { Subject } from './problems.ts';

const OVERLOAD_SUFFIXES = new Map(
  Object.entries({ h: 'f16', f: 'f32', d: 'f64', 1: 'i1', 8: 'i8', w: 'i16', i: 'i32', l: 'i64' }),
);

/** The overloads that came in a later shader model than their operations. */
// prettier-ignore
const LATER_OVERLOADS = new Map(Object.entries({
  'rawBufferLoad.i64': 3, 'rawBufferLoad.f64': 3, 'rawBufferStore.i64': 3, 'rawBufferStore.f64': 3, 'atomicBinOp.i64': 6,
  'atomicCompareExchange.i64': 6, 'isSpecialFloat.f16': 9,
}));

export function checkCall(call: CallSite, subject: Subject): void {
  const { shader, report } = subject;
  const callee = call.operand(0);
  if (callee.kind !== 'function') return report('DXIL has no indirect calls', call);
  if (callee.name.startsWith('dx.op.')) return checkOperation(call, callee, subject);
  if (!callee.isDeclaration || /^llvm\.(dbg|lifetime)\./.test(callee.name)) return;
  if (callee.name.startsWith('dx.hl.'))
    report("this is a call of DXC's high-level IR, which only DXC lowers; compile without -fcgl", call);
  else if (callee.name.startsWith('llvm.')) report(`DXIL has no operation for @${callee.name}`, call);
  else if (shader.stage !== 'library') report(`@${callee.name} has no body, which only a library may leave out`, call);
}

function checkOperation(call: CallSite, callee: Func, { shader, report }: Subject): void {
  const [selector, ...operands] = callArguments(call);
  if (selector?.kind !== 'int')
    return report("a DXIL operation's first argument must be its number, as a constant", call);
  const operation = dxilOperation(Number(selector.value));
  if (!operation) return report(`there is no DXIL operation ${selector.value}`, call);

  const { name, className, stages, sinceMinor } = operation;
  const [, , calledClass, ...suffixes] = callee.name.split('.');
  if (calledClass !== className)
    return report(`operation ${selector.value} is ${name}, which is called through @dx.op.${className}`, call);
  if (operands.length !== operation.operands.length) {
    report(
      `${name} takes ${operation.operands.length} operands after its number (${operation.operands.join(', ')}), not ${operands.length}`,
      call,
    );
  }
  const allowed = scalarOverloads(operation);
  if (allowed && /^[if]\d+$/.test(suffixes[0] ?? '') && !allowed.includes(suffixes[0])) {
    report(`${name} has no ${suffixes[0]} overload${allowed.length > 0 ? `, only ${allowed.join(', ')}` : ''}`, call);
  }
  const laterMinor = LATER_OVERLOADS.get(`${className}.${suffixes[0]}`) ?? 0;
  if (shader.model.minor < laterMinor)
    report(`the ${suffixes[0]} overload of ${name} needs shader model 6.${laterMinor}`, call);
  if (shader.model.minor < sinceMinor)
    report(`${name} needs shader model 6.${sinceMinor}, and this is ${describeShader(shader)}`, call);
  // Each function of a library has a stage of its own, which is not checked.
  if (stages && shader.stage !== 'library' && !stages.includes(shader.stage)) {
    report(`${name} is not available in a ${shader.stage} shader, only in: ${stages.join(', ')}`, call);
  }
}

/** Undefined when the overloads include structs or objects, or come in several independent parts. */
function scalarOverloads({ overloads }: DxilOperation): string[] | undefined {
  if (/[uo,]/.test(overloads)) return undefined;
  return Array.from(overloads.split('<')[0], (letter) => OVERLOAD_SUFFIXES.get(letter) ?? letter);
}
