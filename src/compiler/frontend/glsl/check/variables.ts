// Declarations of variables, in functions and at file scope.

import { InputError, type Span } from '../../../support/diagnostics.ts';
import { symbolOf } from '../../c-family/editor/answers.ts';
import { specialisedValue } from '../../lower/vulkan/specialisation.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { Component } from '../../tree/fold.ts';
import type { Variable } from '../../tree/program.ts';
import { innermost, isFloat, isNumeric, type Scalar, type ShaderType } from '../../tree/types.ts';
import type { Declarator, Qualification, Variables } from '../syntax/nodes.ts';
import { builtinVariable } from './builtin-variables.ts';
import type { Checker, Placement } from './checker.ts';
import { checkType, nonVoid, sized } from './declared-types.ts';
import { checkInitialiser, undeclared, withDimensions } from './expressions.ts';
import { Maker } from './maker.ts';
import { opaqueOf } from './opaque-types.ts';
import { checkQualifiers, requirePlain, type Qualified } from './qualifiers.ts';
import type { Mutable, VariableSymbol } from './symbols.ts';
import { BUILTIN_TYPES, contentsOf, FLOAT, isSameType, spellType, UNKNOWN } from './types.ts';

export function declareVariable(c: Checker, variable: Variable, qualifiers: string, use?: VariableSymbol['use']): void {
  const { name, span, type } = variable;
  const builtin = BUILTIN_TYPES.get(name);
  if (builtin && !contentsOf(builtin).isOpaque) c.error(span, `'${name}' is a type, so it cannot be a name`);
  else c.declare({ kind: 'variable', name, span, type, qualifiers, variable, use });
}

export function zeroOf(type: ShaderType, span: Span): Expression {
  const make = new Maker(span);
  return isNumeric(type) ? make.constant(type, 0) : make.compose(type, [make.constant(FLOAT, 0)]);
}

/** Yields those that are local. */
export function checkVariables(c: Checker, node: Variables): Variable[] {
  const qualified = checkQualifiers(c, node.qualifiers);
  const base = checkType(c, node.type);
  if (c.function) requirePlain(c, qualified, 'a local variable', node.span);
  return node.declarators.flatMap((declarator) => {
    const { text: name, span } = declarator.name;
    const stated = nonVoid(c, withDimensions(c, base, declarator.dimensions, span), name, span);
    if (!c.function && redeclares(c, name, stated, qualified, span)) return [];
    const variable = newVariable(c, declarator, stated, qualified);
    if (c.function) return declareLocal(c, variable);
    declareGlobal(c, variable, qualified);
    c.outline.push(symbolOf(name, variable.isConstant && !qualified.storage ? 'constant' : 'variable', span));
    return [];
  });
}

function newVariable(c: Checker, declarator: Declarator, stated: ShaderType, { words }: Qualified): Mutable<Variable> {
  const { text: name, span } = declarator.name;
  // The name is not yet in scope in its own initialiser.
  const initialiser = declarator.initialiser && checkInitialiser(c, declarator.initialiser, stated);
  const type = initialiser && stated.kind === 'array' ? initialiser.type : stated;
  const isConstant = words.has('const');
  const variable: Variable = {
    name,
    span,
    type,
    storage: 'local',
    isConstant,
    initialiser,
    isPrecise: words.has('precise'),
  };
  if (!isConstant) return variable;
  c.readOnly.set(variable, `'${name}', which is const`);
  const { isEs, version } = c.settings.dialect;
  if (!initialiser) c.error(span, `the constant '${name}' needs an initialiser`);
  else if (c.constants.isConstant(initialiser)) c.constants.declare(variable, initialiser);
  else if (!c.function || isEs || version < 420)
    c.error(initialiser.span, `the initialiser of the constant '${name}' is not constant`);
  return variable;
}

function requireNumbers(c: Checker, { type, span }: Variable): void {
  if (contentsOf(type).isOpaque) c.error(span, `a '${spellType(type)}' must be a uniform or a parameter`);
}

function declareLocal(c: Checker, variable: Mutable<Variable>): Variable {
  requireNumbers(c, variable);
  variable.type = sized(c, variable.type, variable.name, variable.span);
  if (c.startsAtZero) variable.initialiser ??= zeroOf(variable.type, variable.span);
  declareVariable(c, variable, variable.isConstant ? 'const' : '');
  return variable;
}

/** A built-in variable may be declared again, to size or qualify it, and so may Shadertoy's inputs. */
export function redeclares(
  c: Checker,
  name: string,
  type: ShaderType,
  { flags, storage }: Qualified,
  span: Span,
): boolean {
  const length = type.kind === 'array' && Number.isFinite(type.length) ? type.length : undefined;
  const symbol = builtinVariable(c, name, span, length);
  if (!symbol) return false;
  if (!name.startsWith('gl_') && (storage !== 'uniform' || !isSameType(symbol.type, type))) return false;
  if (innermost(symbol.type) !== innermost(type) || symbol.type.kind !== type.kind)
    c.error(span, `'${name}' is a '${spellType(symbol.type)}'`);
  c.note(span, symbol);
  if (flags.includes('origin_upper_left')) c.hasLowerLeftOrigin = false;
  if (flags.includes('pixel_center_integer')) c.hasWholePixelCentres = true;
  return true;
}

function declareGlobal(c: Checker, variable: Mutable<Variable>, qualified: Qualified): void {
  const { storage, values, words } = qualified;
  const { name, span, type, initialiser } = variable;
  const isOpen = type.kind === 'array' && type.length === Infinity;
  if (isOpen) sized(c, type.element, name, span);
  if (isOpen && !contentsOf(type).isOpaque) variable.type = c.growingArray(type.element, Infinity);
  if (initialiser && storage && storage !== 'uniform')
    c.error(initialiser.span, `'${name}' is '${storage}', so it cannot have an initialiser`);
  if (storage && words.has('const')) c.error(span, `'const' cannot go with '${storage}'`);
  if (storage !== 'uniform') requireNumbers(c, variable);
  variable.storage = storage === 'uniform' ? storage : storage === 'shared' ? 'groupshared' : 'static';
  const id = values.get('constant_id');
  if (id !== undefined) return declareSpecConstant(c, variable, id);
  if (storage === 'in' || storage === 'out') declareVarying(c, variable, storage, qualified.placement);
  else c.globals.push(variable);
  if (storage === 'uniform') declareUniform(c, variable, qualified);
  else if (storage === 'shared' && c.settings.stage !== 'compute')
    c.error(span, "only a compute shader has 'shared' variables");
  else if (storage === 'buffer') c.error(span, "only a block can be a 'buffer'");
  else if (storage === 'inout') c.error(span, "only a parameter can be 'inout'");
  declareVariable(c, variable, storage ?? (variable.isConstant ? 'const' : ''));
}

export function declareVarying(
  c: Checker,
  variable: Mutable<Variable>,
  direction: 'in' | 'out',
  placement: Placement,
): void {
  const { name, span } = variable;
  const { stage } = c.settings;
  const type = innermost(variable.type);
  if (stage === 'compute') c.error(span, `a compute shader has no '${direction}' variables`);
  if (isNumeric(type) && type.scalar === 'bool') c.error(span, 'an input or output cannot be boolean');
  else if (isNumeric(type) && stage === 'pixel') {
    const isInterpolable = isFloat(type.scalar) && type.scalar !== 'f64';
    if (direction === 'in' && !isInterpolable && !placement.modifiers.includes('nointerpolation'))
      c.error(span, `a '${spellType(type)}' cannot be interpolated, so '${name}' must be 'flat'`);
    if (direction === 'out' && type.kind === 'matrix') c.error(span, "a fragment shader's output cannot be a matrix");
  }
  if (direction === 'in') c.readOnly.set(variable, `'${name}', which is an input`);
  c.varyings.push({ variable, direction, ...placement });
}

function declareUniform(c: Checker, variable: Mutable<Variable>, { values, words }: Qualified): void {
  const { name, type, initialiser } = variable;
  const { hasNumbers, isOpaque } = contentsOf(type);
  const isImage = opaqueOf(innermost(type))?.role === 'image';
  if (!isImage || words.has('readonly'))
    c.readOnly.set(variable, `'${name}', which is ${isImage ? 'readonly' : 'a uniform'}`);
  variable.isConstant = true;
  variable.initialValues = initialiser && c.constants.valueOf(initialiser)?.map(Number);
  if (initialiser && c.settings.dialect.isEs)
    c.error(initialiser.span, 'in GLSL ES a uniform cannot have an initialiser');
  else if (initialiser && initialiser.type !== UNKNOWN && !variable.initialValues)
    c.error(initialiser.span, "a uniform's initialiser must be plain arithmetic on constants");
  if (hasNumbers) c.looseUniforms.push(variable);
  const channel = c.settings.dialect.family === 'Shadertoy' ? /^iChannel(\d)$/.exec(name)?.[1] : undefined;
  if (isOpaque)
    c.bound.push({
      variable,
      binding: values.get('binding') ?? (channel ? Number(channel) : undefined),
      set: values.get('set'),
    });
  c.needs.openGl ||= hasNumbers || !values.has('binding');
}

/** What the flags have set it to, if anything. */
function specialised(
  c: Checker,
  constant: { id: number; name?: string; span: Span },
  scalar: Scalar,
  usual: Component,
): Component {
  if (constant.name || !c.specConstants.some(({ id }) => id === constant.id)) c.specConstants.push(constant);
  try {
    return specialisedValue(c.settings.specialisations, constant, scalar, usual);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    c.error(constant.span, error.message);
    return usual;
  }
}

function declareSpecConstant(c: Checker, variable: Variable, id: number): void {
  const { name, span, type, initialiser, isConstant } = variable;
  const usual = initialiser && c.constants.valueOf(initialiser)?.[0];
  if (type.kind !== 'scalar' || !isConstant || usual === undefined) {
    if (type !== UNKNOWN) c.error(span, "'constant_id' is for a 'const' scalar with a plain value");
    return declareVariable(c, variable, 'const');
  }
  if (c.specConstants.some((other) => other.id === id && other.name))
    c.error(span, `the constant_id ${id} is already in use`);
  const value = new Maker(span).constant(type, specialised(c, { id, name, span }, type.scalar, usual));
  declareVariable(c, variable, `layout(constant_id = ${id}) const`, (make) => ({
    kind: 'specialised',
    type,
    span: make.span,
    id,
    name,
    value,
  }));
}

const MOST_THREADS = 1024;

export function checkQualification(c: Checker, { qualifiers, names, span }: Qualification): void {
  const { storage, words, flags, values } = checkQualifiers(c, qualifiers);
  for (const { text, span: at } of names) {
    const symbol = c.scope.find(text) ?? builtinVariable(c, text, at);
    if (symbol?.kind !== 'variable') undeclared(c, text, at, []);
    else if (storage || !(words.has('invariant') || words.has('precise')))
      c.error(at, `expected a type before '${text}'`);
    else symbol.variable.isPrecise ||= words.has('precise');
    if (symbol) c.note(at, symbol);
  }
  if (storage) c.defaults.set(storage, [...(c.defaults.get(storage) ?? []), ...flags]);
  c.testsDepthEarly ||= flags.includes('early_fragment_tests');
  const sizes = [...values].filter(([name]) => name.startsWith('local_size'));
  if (sizes.length === 0) return;
  for (const [name, value] of sizes) c.localSizes.set(name, value);
  for (const [at, axis] of ['x', 'y', 'z'].entries()) {
    const [size, id] = [c.localSizes.get(`local_size_${axis}`) ?? 1, c.localSizes.get(`local_size_${axis}_id`)];
    c.groupSize[at] = id === undefined ? size : Number(specialised(c, { id, span }, 'u32', BigInt(size)));
  }
  const threads = c.groupSize.reduce((product, size) => product * size);
  if (c.settings.stage !== 'compute') c.error(span, 'only a compute shader has a local size');
  else if (threads < 1 || threads > MOST_THREADS)
    c.error(span, `a workgroup has 1 to ${MOST_THREADS} threads, not ${threads}`);
}
