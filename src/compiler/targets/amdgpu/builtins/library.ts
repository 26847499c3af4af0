/**
 * Finds the meaning of a function that is only declared. The pass that replaces calls and the interpreter both take it
 * from here. A declaration is a built-in only if a body built for its types is valid IR that returns the right type.
 */
import { verifyModule } from '../../../analysis/verifier.ts';
import { Builder } from '../../../ir/builder.ts';
import { calledFunction, callArguments, isCallSite } from '../../../ir/calls.ts';
import { Site } from '../../../ir/formula.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { Module } from '../../../ir/module.ts';
import { F16, F32, F64, I1, I16, I32, I64, I8, scalarOf, VOID, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Builtin, Family } from './builtin.ts';
import { CONVERSIONS } from './conversions.ts';
import { FLOATS } from './floats.ts';
import { GEOMETRY } from './geometry.ts';
import { GROUPS } from './groups.ts';
import { INTEGERS } from './integers.ts';
import { readBuiltinName, type BuiltinName } from './names.ts';
import { RELATIONS } from './relations.ts';
import { ATOMICS, BARRIERS } from './synchronisation.ts';
import { WORK_ITEMS } from './work-items.ts';

export interface Definition {
  /** As OpenCL C or the device library calls it, without types. */
  readonly name: string;
  /** The built-in as a function, in a module of its own. */
  readonly body: Func;
  /** Builds what a call computes in front of it, and gives the value if there is one. */
  expand(call: Instruction): Value | undefined;
}

// prettier-ignore
const FAMILIES: readonly Family[] = [
  WORK_ITEMS, BARRIERS, ATOMICS, GROUPS, INTEGERS, FLOATS, GEOMETRY, RELATIONS, CONVERSIONS,
];
const FLOAT_TYPES: readonly Type[] = [F16, F32, F64];
const INTEGER_TYPES: readonly Type[] = [I1, I8, I16, I32, I64];
const LONGEST_VECTOR = 16;

const definitions = new WeakMap<Func, Definition | undefined>();

export function builtinDefinition(fn: Func): Definition | undefined {
  if (!fn.isDeclaration) return undefined;
  if (!definitions.has(fn)) definitions.set(fn, findDefinition(fn));
  return definitions.get(fn);
}

/** The definition of what an instruction calls, if that is a built-in. */
export function builtinCalledBy(inst: Instruction): Definition | undefined {
  const callee = inst.is('call') ? calledFunction(inst) : undefined;
  return callee && builtinDefinition(callee);
}

export function callsBuiltins(module: Module): boolean {
  return [...module.functions].some((fn) => fn.hasUses && builtinDefinition(fn));
}

function findDefinition(declared: Func): Definition | undefined {
  const named = readBuiltinName(declared.name);
  const { parameters, result, variadic } = declared.functionType;
  if (!named || variadic || (result !== VOID && letterOf(result) === '?')) return undefined;
  if (named.isMangled && !isOpenCl(declared.module)) return undefined;
  const letters = parameters.map(letterOf).join('');
  const builtin = FAMILIES.flatMap((family) => family(named.name) ?? []).find(({ takes }) =>
    new RegExp(`^(?:${takes})$`).test(letters),
  );
  const body = builtin && buildBody(declared, builtin, named);
  if (!builtin || !body) return undefined;
  const expand = (call: Instruction): Value | undefined =>
    build(builtin, named, call, isCallSite(call) ? callArguments(call) : [], result);
  return { name: named.name, body, expand };
}

/** In other C++, a function called `min` may be anything. A dump may print a function without the module's metadata. */
function isOpenCl(module: Module): boolean {
  const isTelling = ({ name, callingConvention }: Func): boolean =>
    callingConvention?.startsWith('spir_') === true || /^_Z\d+get_(global|local|group)_idj$/.test(name);
  return module.namedMetadata.has('opencl.ocl.version') || [...module.functions].some(isTelling);
}

function letterOf(type: Type): string {
  if (type.kind === 'pointer') return 'p';
  if (type.kind === 'vector' && (type.scalable || type.length < 2 || type.length > LONGEST_VECTOR)) return '?';
  return FLOAT_TYPES.includes(scalarOf(type)) ? 'f' : INTEGER_TYPES.includes(scalarOf(type)) ? 'i' : '?';
}

function build(
  builtin: Builtin,
  { isSigned, pointee }: BuiltinName,
  before: Instruction,
  args: readonly Value[],
  result: Type,
): Value | undefined {
  const site = new Site(before);
  return builtin.build({ site, args: args.map((value) => site.term(value)), result, isSigned, pointee })?.value;
}

function buildBody(declared: Func, builtin: Builtin, named: BuiltinName): Func | undefined {
  const { dialect, triple, dataLayout } = declared.module;
  const module = Object.assign(new Module(dialect), { triple, dataLayout });
  const { functionType } = declared;
  const body = module.declareFunction(declared.name, functionType);
  const end = Builder.atEnd(body.createBlock('entry')).unreachable();
  const value = build(builtin, named, end, body.arguments, functionType.result);
  if ((value?.type ?? VOID) !== functionType.result) return undefined;
  Builder.before(end).ret(value);
  end.erase();
  return verifyModule(module).length === 0 ? body : undefined;
}
