// Lowers the body of a function that is no entry point.

import { eraseUnreachableBlocks } from '../../ir/cfg-edits.ts';
import { undefConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { sourceOrigin } from '../../ir/origin.ts';
import { VOID } from '../../ir/types.ts';
import type { Span } from '../../support/diagnostics.ts';
import type { BlockStatement, ShaderFunction } from '../tree/program.ts';
import { isPassedByAddress } from './calls.ts';
import { isAggregateType } from './ir-types.ts';
import { MemoryPlace, newLocal, privatePlace } from './places/memory.ts';
import { copy } from './places/place.ts';
import { ValuePlace } from './places/values.ts';
import { keepPrecise } from './precise.ts';
import type { Scope } from './scope.ts';
import { Statements } from './statements.ts';
import { nameVariable } from './variable-names.ts';

export function lowerFunction(scope: Scope, source: ShaderFunction, body: BlockStatement): void {
  const { out } = scope;
  const { fn } = out;
  const result = isAggregateType(source.result) ? new MemoryPlace(out, source.result, fn.arguments[0]) : undefined;
  if (result) fn.arguments[0].setName('result');
  bindParameters(scope, source, fn);

  const statements = new Statements(scope, (expression, beforeLeaving) => {
    let returned = expression && scope.place(expression);
    if (returned && result) copy(result, returned);
    const value = returned && fn.functionType.result !== VOID ? returned.load() : undefined;
    if (value) returned = new ValuePlace(out, source.result, value);
    if (returned) keepPrecise(returned, source.isPrecise);
    beforeLeaving();
    out.close(out.builder.ret(value));
  });
  statements.lower(body);
  if (out.isReachable) {
    const { result: type } = fn.functionType;
    out.at(closingBrace(body), () => out.close(out.builder.ret(type === VOID ? undefined : undefConstant(type))));
  }
  eraseUnreachableBlocks(fn);
}

function bindParameters(scope: Scope, { parameters }: ShaderFunction, fn: Func): void {
  const { out } = scope;
  for (const [at, parameter] of parameters.entries()) {
    const { name, type, span } = parameter;
    const argument = fn.arguments[fn.arguments.length - parameters.length + at];
    argument.setName(name);
    argument.origin = sourceOrigin(span);
    out.at(span, () => {
      const isOwn = !isPassedByAddress(parameter);
      const place = isOwn ? newLocal(out, type, name && `${name}.addr`) : privatePlace(out, type, argument);
      if (isOwn) {
        nameVariable(out, place.pointer, parameter);
        place.store(argument);
      }
      if (parameter.isPrecise && parameter.direction !== 'out') keepPrecise(place, true);
      scope.bind(parameter, place);
    });
  }
}

export function closingBrace({ span }: BlockStatement): Span {
  const { endLine = span.line, endColumn } = span;
  return endColumn === undefined ? span : { file: span.file, line: endLine, column: endColumn - 1, endColumn };
}
