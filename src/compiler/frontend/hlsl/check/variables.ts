// Declares variables, and the constant buffers that hold some of them.

import type { Span } from '../../../support/diagnostics.ts';
import { ROW_BYTES, sizeOf } from '../../tree/layout.ts';
import type { Statement, Variable } from '../../tree/program.ts';
import { bareName, lastPart, modifierOf } from '../syntax/nodes.ts';
import type { BufferDeclaration, Declarator, Path, Specifier, VariablesDeclaration } from '../syntax/nodes.ts';
import { annotationsOf, checkModifiers, packOffsetOf, placementOf, registerLetterOf } from './annotations.ts';
import type { Checker, OpenBuffer } from './checker.ts';
import { initialise } from './initialisers.ts';
import { settled } from './literals.ts';
import { find, reportMissingMember, reportRedefinition, resolveSpecifier, withDimensions } from './names.ts';
import { requireComplete } from './structs.ts';
import { newUsage } from './symbols.ts';
import type { Mutable, VariableSymbol } from './symbols.ts';
import { contentsOf, elementOf, isConstantBuffer, isOpaque, nameOf, UNKNOWN } from './types.ts';
import type { Type } from './types.ts';
import type { Value } from './values.ts';

export function addVariable(c: Checker, symbol: VariableSymbol & { span: Span }): void {
  const { name, span } = symbol;
  const earlier = c.scope.values.get(name);
  if (earlier?.kind === 'variable' && (earlier.isLeaked || symbol.isLeaked)) {
    c.warn(span, `'${name}' is declared again in this scope, and hides the earlier one from here on`);
  } else if (earlier) reportRedefinition(c, name, span, earlier.span);
  c.scope.values.set(name, symbol);
  c.index.note(span, symbol);
}

function storageOf(c: Checker, specifier: Specifier): Variable['storage'] {
  const isLocal = c.scope.kind === 'block';
  if (!isLocal && modifierOf(specifier, 'groupshared')) return 'groupshared';
  return modifierOf(specifier, 'static') ? 'static' : isLocal ? 'local' : 'uniform';
}

function setInitialiser(c: Checker, symbol: VariableSymbol, read: () => Value): void {
  const { variable } = symbol;
  const usage = c.scope.kind === 'block' ? undefined : newUsage();
  const value = usage ? c.at({ usage }, read) : read();
  if (symbol.type.kind === 'array' && symbol.type.length === Infinity) {
    symbol.type = value.type.kind === 'array' ? value.type : UNKNOWN;
    variable.type = symbol.type.shader;
  }
  if (variable.storage === 'uniform' || variable.storage === 'groupshared') {
    const reason =
      variable.storage === 'uniform'
        ? "the application sets it; make it 'static const' to keep the value"
        : 'it is groupshared';
    return c.warn(variable.span, `the initialiser of '${symbol.name}' is ignored, since ${reason}`);
  }
  variable.initialiser = value.node;
  if (variable.isConstant && value.node.kind === 'constant') symbol.constant = value.node;
  symbol.usage = usage;
  if (usage) c.initialisers.set(variable, usage);
}

function checkOffset(c: Checker, buffer: OpenBuffer, { name, type, span }: Variable, offset: number): void {
  const size = sizeOf(type, 'rows');
  const isOneVector = type.kind === 'scalar' || type.kind === 'vector' || (type.kind === 'matrix' && size <= ROW_BYTES);
  if (offset % ROW_BYTES > 0 && (!isOneVector || (offset % ROW_BYTES) + size > ROW_BYTES)) {
    c.error(span, `'${name}' does not fit in the rest of the row at its packoffset`);
  }
  const overlapped = buffer.members.find(
    (other) =>
      other.offset !== undefined && other.offset < offset + size && offset < other.offset + sizeOf(other.type, 'rows'),
  );
  if (overlapped) c.error(span, `the packoffset of '${name}' overlaps '${overlapped.name}'`);
}

function placeUniform(
  c: Checker,
  variable: Mutable<Variable>,
  type: Type,
  { registers, packOffset }: Declarator,
): void {
  const { buffer } = c.place;
  const { hasNumbers, hasResources } = contentsOf(type);
  const placement = placementOf(c, registers ?? [], registerLetterOf(type));
  const element = elementOf(type);
  if (type.kind === 'array' && isConstantBuffer(element) && contentsOf(element.element).hasResources) {
    c.error(variable.span, 'an array of constant buffers cannot hold resources');
  }
  if (hasResources && placement.registers.length > 0) variable.registers = placement.registers;
  const offset = buffer ? packOffset && packOffsetOf(c, packOffset) : placement.offset;
  if (offset !== undefined && hasNumbers) {
    if (buffer) checkOffset(c, buffer, variable, offset);
    variable.offset = offset;
  }
  if (hasNumbers || !hasResources) (buffer?.members ?? c.looseUniforms).push(variable);
}

/** `int S::count = 0;` */
function defineMember(c: Checker, path: Path, type: Type, { initialiser, span }: Declarator): void {
  const found = find(c, path, 'any');
  const symbol = found?.symbol;
  if (!found?.qualifier) return;
  if (symbol?.kind !== 'variable') return reportMissingMember(c, found.qualifier, lastPart(path));
  c.index.note(span, symbol);
  if (elementOf(symbol.type).key !== elementOf(type).key)
    c.error(span, `'${symbol.name}' was declared as a '${nameOf(symbol.type)}'`);
  else if (initialiser && symbol.variable.initialiser) reportRedefinition(c, symbol.name, span, symbol.span);
  else if (initialiser) {
    c.at({ scope: found.qualifier }, () =>
      setInitialiser(c, symbol, () => initialise(c, initialiser, symbol.type, span, 'in the initialiser')),
    );
  }
}

function inferredValue(c: Checker, { initialiser, span }: Declarator): Value {
  if (!initialiser || initialiser.kind === 'list')
    return c.error(span, "'auto' needs an expression to take its type from");
  const value = settled(c.expression(initialiser));
  return value.type.kind === 'heap' ? c.error(span, "'auto' cannot tell what a heap holds; name the type") : value;
}

function checkCompleteness(
  c: Checker,
  { name, type, variable: { storage, isConstant, span } }: VariableSymbol,
  hasInitialiser: boolean,
): void {
  const { count, hasNumbers } = contentsOf(type);
  if (count === Infinity && (hasNumbers || storage !== 'uniform') && c.scope.kind !== 'record') {
    c.error(span, `the array '${name}' needs a size or an initialiser`);
  } else if (isConstant && !hasInitialiser && storage === 'local' && !isOpaque(type)) {
    c.warn(span, `the constant '${name}' has no initialiser`);
  }
}

/** `base` is undefined for `auto`. Yields the variable if code must declare it. */
function declareVariable(
  c: Checker,
  specifier: Specifier,
  base: Type | undefined,
  declarator: Declarator,
  isLeaked: boolean,
): Variable | undefined {
  const { path, span, initialiser, packOffset, semantic } = declarator;
  if (!path) return undefined;
  const name = lastPart(path).name.text;
  const inferred = base ? undefined : inferredValue(c, declarator);
  let type = withDimensions(c, base ?? inferred?.type ?? UNKNOWN, declarator.dimensions, span);
  if (path.parts.length > 1) {
    defineMember(c, path, type, declarator);
    return undefined;
  }
  if (!requireComplete(c, type, span, `the variable '${name}'`)) type = UNKNOWN;

  const storage = storageOf(c, specifier);
  const isLocal = c.scope.kind === 'block';
  if (packOffset && (isLocal || !c.place.buffer))
    c.error(packOffset.row.span, 'packoffset is only allowed in a constant buffer');
  if (isLocal && (semantic || declarator.registers))
    c.error(span, `a local variable cannot have a ${semantic ? 'semantic' : 'register'}`);
  const variable: Mutable<Variable> = {
    name: isLocal || storage === 'uniform' ? name : c.scope.prefix + name,
    type: type.shader,
    span,
    storage,
    isConstant: storage === 'uniform' || modifierOf(specifier, 'const') !== undefined,
    ...annotationsOf(specifier, undefined),
  };
  const owner = storage === 'local' ? c.place.function : undefined;
  const symbol = { kind: 'variable' as const, name, span, type, variable, owner, isLeaked };
  addVariable(c, symbol);

  const element = elementOf(type);
  if (element.kind === 'string' && isLocal) c.error(span, 'a string can only be declared at file scope');
  // A foreign object is refused where it is used.
  if (element.kind === 'foreign' || element.kind === 'string') return undefined;
  if (initialiser)
    setInitialiser(c, symbol, () => inferred ?? initialise(c, initialiser, type, span, 'in the initialiser'));
  checkCompleteness(c, symbol, initialiser !== undefined);
  if (isLocal) return variable;
  if (storage === 'uniform') placeUniform(c, variable, symbol.type, declarator);
  c.globals.push(variable);
  return undefined;
}

export function declareVariables(
  c: Checker,
  { specifier, declarators }: VariablesDeclaration,
  isLeaked = false,
): Statement[] {
  checkModifiers(c, specifier, c.scope.kind === 'block' ? 'local variable' : 'global variable');
  const isInferred = bareName(specifier.base) === 'auto' && !c.scope.find('auto', 'type');
  const base = isInferred ? undefined : resolveSpecifier(c, specifier);
  return declarators.flatMap((declarator) => {
    const variable = declareVariable(c, specifier, base, declarator, isLeaked);
    return variable ? { kind: 'declare', span: variable.span, variable } : [];
  });
}

export function declareBuffer(
  c: Checker,
  { name, span, isTextureBuffer, registers, members }: BufferDeclaration,
): void {
  if (c.scope.kind !== 'namespace') return void c.error(span, 'a constant buffer can only be declared at file scope');
  const buffer: OpenBuffer = {
    name: name.text,
    span,
    shape: isTextureBuffer ? 'TBuffer' : 'CBuffer',
    registers: placementOf(c, registers, isTextureBuffer ? 't' : 'b').registers,
    members: [],
  };
  c.globals.push(buffer);
  c.at({ buffer }, () => members.forEach((member) => c.declaration(member)));
}
