import { calledFunction, intrinsicBaseName } from '../../compiler/ir/calls.ts';
import type { Func, Local } from '../../compiler/ir/function.ts';
import type { Global } from '../../compiler/ir/globals.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { findIntrinsic } from '../../compiler/ir/intrinsics/table.ts';
import { DXIL_OPERATIONS, dxilOperation, type DxilOperation } from '../../compiler/targets/dxil/operations.ts';
import { Lexer } from '../../compiler/text/lexer.ts';
import { printType, printValue } from '../../compiler/text/printer.ts';
import type { Hover, Position } from '../../protocol/index.ts';
import { touches, type Document } from './document.ts';
import { wordMeaning } from './meanings.ts';
import { spellSymbol, type SourceSymbol, type SymbolKind } from './symbols.ts';

const MAX_CODE_LENGTH = 300;
const MAX_LISTED = 6;
const DXIL_CALL = /@dx\.op\.[^\s(]*\(\s*i32 (-?\d+)/g;

const KIND_MEANINGS: Readonly<Record<SymbolKind, string>> = {
  value: 'A value',
  label: 'A basic block',
  function: 'A function',
  global: 'The address of a global variable',
  type: 'A named type',
  metadata: 'A metadata node: information for the compiler that has no value at run time',
  attributes: 'A group of attributes that functions and calls share',
  comdat: 'A set of globals that the linker keeps or drops together',
};

export function hover(document: Document, at: Position): Hover | null {
  return hoverOnDxilCall(document, at) ?? hoverOnName(document, at) ?? hoverOnWord(document, at) ?? null;
}

function describeOperation({ name, meaning }: DxilOperation): string {
  return `${name}: ${meaning[0].toLowerCase()}${meaning.slice(1)}`;
}

/** One function serves a whole class of operations, so the call's first argument says what it does. */
function hoverOnDxilCall(document: Document, at: Position): Hover | undefined {
  for (const { 0: text, 1: number, index } of document.line(at.line).matchAll(DXIL_CALL)) {
    const span = { line: at.line, column: index + 1, endColumn: index + 1 + text.length };
    const operation = dxilOperation(Number(number));
    if (!operation || !touches(span, at)) continue;
    const since = operation.sinceMinor > 0 ? ` (shader model 6.${operation.sinceMinor} and later)` : '';
    return { span, code: `${operation.name}(${operation.operands.join(', ')})`, meaning: operation.meaning + since };
  }
  return undefined;
}

function hoverOnName(document: Document, at: Position): Hover | undefined {
  const mention = document.mentionAt(at);
  const symbol = mention && document.symbols.of(mention);
  if (!mention || !symbol) return undefined;
  const value = document.valueOf(symbol);
  const known = (value && meaningOf(value)) ?? (symbol.definition ? KIND_MEANINGS[symbol.kind] : undefined);
  return { span: mention.span, code: codeFor(document, symbol, value), meaning: known ?? 'Not defined in this text' };
}

function codeFor(document: Document, symbol: SourceSymbol, value: Local | Global | undefined): string {
  const name = spellSymbol(symbol);
  if (value?.kind === 'function') {
    const { result, parameters, variadic } = value.functionType;
    const list = [...parameters.map((type) => printType(type)), ...(variadic ? ['...'] : [])];
    return `${printType(result)} ${name}(${list.join(', ')})`;
  }
  if (value) return `${printType(value.type)} ${name}`;
  const line = symbol.definition ? document.line(symbol.definition.span.line).trim() : name;
  return line.length > MAX_CODE_LENGTH ? `${line.slice(0, MAX_CODE_LENGTH)}…` : line;
}

function listed(names: readonly string[]): string {
  const rest = names.length - MAX_LISTED;
  return names.slice(0, MAX_LISTED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function meaningOf(value: Local | Global): string | undefined {
  switch (value.kind) {
    case 'instruction':
      return callMeaning(value) ?? wordMeaning(value.opcode);
    case 'argument':
      return `Argument ${value.index + 1} of ${printValue(value.parent)}`;
    case 'block': {
      const sources = [...new Set(value.predecessors())].map((block) => printValue(block));
      if (sources.length > 0) return `A block reached from ${listed(sources)}`;
      return value.previous ? 'A block that nothing branches to' : "The function's entry block";
    }
    case 'function':
      return functionMeaning(value) ?? (value.isDeclaration ? wordMeaning('declare') : wordMeaning('define'));
    case 'variable':
      return `The address of a ${value.isConstant ? 'constant' : 'variable'} of type ${printType(value.valueType)}`;
    case 'alias':
      return 'Another name for a global';
  }
}

function callMeaning(call: Instruction): string | undefined {
  const callee = calledFunction(call);
  if (!callee) return undefined;
  const selector = callee.name.startsWith('dx.op.') ? call.operandUses[1]?.value : undefined;
  const operation = selector?.kind === 'int' ? dxilOperation(Number(selector.value)) : undefined;
  if (operation) return describeOperation(operation);
  return intrinsicMeaning(callee) ?? `The result of calling ${printValue(callee)}`;
}

function intrinsicMeaning(fn: Func): string | undefined {
  return findIntrinsic(intrinsicBaseName(fn))?.meaning;
}

function functionMeaning(fn: Func): string | undefined {
  if (!fn.name.startsWith('dx.op.')) return intrinsicMeaning(fn);
  const className = fn.name.split('.')[2];
  const operations = DXIL_OPERATIONS.filter((operation) => operation.className === className);
  if (operations.length <= 1) return operations.map(describeOperation)[0];
  return `The first argument picks one of ${listed(operations.map((operation) => operation.name))}`;
}

function hoverOnWord(document: Document, at: Position): Hover | undefined {
  for (const lexer = new Lexer(document.line(at.line)); lexer.kind !== 'end'; lexer.next()) {
    const span = { ...lexer.span(), line: at.line };
    const meaning = lexer.kind === 'word' && touches(span, at) ? wordMeaning(lexer.text) : undefined;
    if (meaning) return { span, code: lexer.text, meaning };
  }
  return undefined;
}
