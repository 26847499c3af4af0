// Lowers an entry point. It takes no arguments: it starts by reading its inputs, and ends by writing its outputs.

import { eraseUnreachableBlocks, mergeIntoPredecessor } from '../../ir/cfg-edits.ts';
import { i32Constant } from '../../ir/constants.ts';
import type { Varying } from '../../ir/shader/interface.ts';
import { I32, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { BlockStatement, EntryPoint, Parameter } from '../tree/program.ts';
import { componentCount, innermost, isFloat, type NumericType, type Scalar } from '../tree/types.ts';
import { convert } from './arithmetic.ts';
import type { Emitter } from './emitter.ts';
import { closingBrace } from './functions.ts';
import { registerType } from './ir-types.ts';
import { upTo, vectorOf } from './lanes.ts';
import { newLocal } from './places/memory.ts';
import { copy, type Place } from './places/place.ts';
import { keepPrecise } from './precise.ts';
import type { Scope } from './scope.ts';
import { writeOutput } from './stage-slots.ts';
import { Statements } from './statements.ts';
import { nameResult, nameVariable } from './variable-names.ts';
import { Signature, type Declared, type Row } from './varyings.ts';

export interface Varyings {
  readonly inputs: readonly Varying[];
  readonly outputs: readonly Varying[];
}

/** The application binds it, as if it were declared at file scope. */
export function isResourceParameter({ type }: Parameter): boolean {
  return innermost(type).kind === 'resource';
}

export function lowerEntry(scope: Scope, entry: EntryPoint, body: BlockStatement): Varyings {
  const { function: source, stage } = entry;
  const { out } = scope;
  const [inputs, outputs] = [new Signature('input'), new Signature('output')];
  const written: { declared: Declared; place: Place }[] = [];
  for (const parameter of source.parameters.filter((each) => !isResourceParameter(each))) {
    const place = out.at(parameter.span, () => newLocal(out, parameter.type, parameter.name));
    nameVariable(out, place.pointer, parameter);
    scope.bind(parameter, place);
    if (parameter.direction !== 'in') written.push({ declared: parameter, place });
    for (const row of parameter.direction === 'out' ? [] : inputs.add(parameter)) {
      const read = (): Value =>
        stage === 'compute' ? threadId(out, row, inputs.varyings[row.id]) : loadInput(out, row);
      out.at(row.span, () => row.within(place).store(read()));
    }
  }
  const end = lastReturnOf(body) ?? closingBrace(body);
  const result = source.result.kind === 'void' ? undefined : out.at(end, () => newLocal(out, source.result, 'retval'));
  if (result) nameResult(out, result.pointer, source, end);
  // DXC lists the result first.
  if (result) written.unshift({ declared: { ...source, type: source.result }, place: result });
  const rows = written.map(({ declared }) => outputs.add(declared));
  const [stray] = stage === 'compute' ? rows.flat() : [];
  if (stray) out.at(stray.span, () => out.refuse('a compute shader has no outputs; write to a resource instead'));

  const exit = out.at(closingBrace(body), () => out.block('return'));
  new Statements(scope, (expression, beforeLeaving) => {
    const returned = expression && scope.place(expression);
    if (returned && result) copy(result, returned);
    beforeLeaving();
    out.jump(exit);
  }).lower(body);

  out.enter(exit);
  out.at(end, () => {
    for (const [at, { declared, place }] of written.entries()) {
      keepPrecise(place, declared.isPrecise);
      for (const row of rows[at]) storeOutput(out, row, row.within(place).load());
    }
    for (const output of entry.outputs ?? []) writeOutput(scope, output);
    out.close(out.builder.ret());
  });
  eraseUnreachableBlocks(out.fn);
  if (exit.parent && exit.singlePredecessor()?.singleSuccessor()) mergeIntoPredecessor(exit);
  return { inputs: stage === 'compute' ? [] : inputs.varyings, outputs: outputs.varyings };
}

/** People look for the outputs at the line that returns them. */
function lastReturnOf({ statements }: BlockStatement): BlockStatement['span'] | undefined {
  const last = statements.at(-1);
  return last?.kind === 'return' ? last.span : undefined;
}

function travelling({ scalar }: NumericType): Scalar {
  return scalar === 'bool' ? 'u32' : scalar;
}

function loadInput(out: Emitter, { id, row, type }: Row): Value {
  const loaded = registerType({ ...type, scalar: travelling(type) });
  return convert(
    out,
    out.call('dx.load.input', loaded, [id, row, 0].map(i32Constant), [loaded]),
    travelling(type),
    type.scalar,
  );
}

function storeOutput(out: Emitter, { id, row, type }: Row, value: Value): void {
  const stored = convert(out, value, type.scalar, travelling(type));
  out.call('dx.store.output', VOID, [...[id, row, 0].map(i32Constant), stored], [stored.type]);
}

const THREAD_IDS: ReadonlyMap<string, { readonly intrinsic: string; readonly axes: number }> = new Map([
  ['SV_DispatchThreadID', { intrinsic: 'dx.thread.id', axes: 3 }],
  ['SV_GroupID', { intrinsic: 'dx.group.id', axes: 3 }],
  ['SV_GroupThreadID', { intrinsic: 'dx.thread.id.in.group', axes: 3 }],
  ['SV_GroupIndex', { intrinsic: 'dx.flattened.thread.id.in.group', axes: 1 }],
]);

function threadId(out: Emitter, { type, row }: Row, { semantic, index }: Varying): Value {
  const names = [...THREAD_IDS.keys()];
  const found = THREAD_IDS.get(names.find((name) => name.toLowerCase() === semantic.toLowerCase()) ?? '');
  if (!found) return out.refuse(`a compute shader has no input '${semantic}'; it has ${names.join(', ')}`);
  const { intrinsic, axes } = found;
  if (index > 0 || row > 0 || componentCount(type) > axes || isFloat(type.scalar)) {
    out.refuse(`${semantic} is ${axes === 1 ? 'one integer' : `up to ${axes} integers`}`);
  }
  const ids = upTo(componentCount(type)).map((axis) => out.call(intrinsic, I32, axes === 1 ? [] : [i32Constant(axis)]));
  return convert(out, vectorOf(out, ids), 'u32', type.scalar);
}
