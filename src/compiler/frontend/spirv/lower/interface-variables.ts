// Inputs and outputs are variables of the lane's own. The entry point fills the first and, at its end, sends the
// second.

import type { InterpolationModifier } from '../../../ir/shader/interface.ts';
import type { Value } from '../../../ir/value.ts';
import { upTo } from '../../lower/lanes.ts';
import type { Location } from '../../lower/vulkan/stage.ts';
import type { Scalar } from '../../tree/types.ts';
import type { SpirvInstruction } from '../instruction.ts';
import type { MemoryPointer } from './operands.ts';
import { familyOf, resized, type Site } from './site.ts';
import { partCount, partType, type NumberType, type SpirvType } from './types.ts';

const MAX_PARTS = 256;

// prettier-ignore
const MODIFIERS: readonly (readonly [string, InterpolationModifier])[] = [
  ['Flat', 'nointerpolation'], ['NoPerspective', 'noperspective'], ['Centroid', 'centroid'], ['Sample', 'sample'],
];

/** What a part takes over from what is around it. */
interface Context extends Omit<Location, 'location'> {
  readonly path: readonly number[];
  readonly builtIn?: string;
}

/** A scalar or a vector. */
interface Part extends Context {
  readonly type: NumberType;
  readonly location: number | undefined;
}

/** Of a struct, only the members that the code may use, since glslang declares all of `gl_PerVertex`. */
function partsOf(site: Site, whole: SpirvType): Part[] {
  const { inst, program } = site;
  const { source, usage, constants } = program;
  if (whole.leaves > MAX_PARTS) inst.refuse('this is too large for an input or an output');
  const parts: Part[] = [];
  let next: number | undefined;
  const enter = (outer: Context, decoration: (name: string) => SpirvInstruction | undefined): Context => {
    for (const name of ['PerVertex', 'ExplicitInterpAMD']) decoration(name)?.refuse(`Reconverge has no ${name} inputs`);
    // The second source of dual-source blending is the second render target.
    next = decoration('Location')
      ? (decoration('Location')?.number(0) ?? 0) + (decoration('Index')?.number(0) ?? 0)
      : next;
    const own = MODIFIERS.filter(([name]) => decoration(name)).map(([, modifier]) => modifier);
    return {
      path: outer.path,
      builtIn: decoration('BuiltIn')?.token(0).text ?? outer.builtIn,
      component: decoration('Component')?.number(0) ?? outer.component,
      modifiers: [...(outer.modifiers ?? []), ...own],
    };
  };
  const visit = (type: SpirvType, context: Context): void => {
    if (type.kind === 'number') {
      parts.push({ ...context, type, location: next });
      if (next !== undefined) next += type.scalar.endsWith('64') && type.length > 2 ? 2 : 1;
      return;
    }
    for (const index of upTo(partCount(type))) {
      const inner = { ...context, path: [...context.path, index] };
      const member = type.kind === 'struct' ? enter(inner, (name) => source.decoration(name, type.id, index)) : inner;
      visit(partType(type, index) ?? type, member);
    }
  };
  visit(
    whole,
    enter({ path: [] }, (name) => source.decoration(name, inst.id)),
  );
  if (whole.kind !== 'struct') return parts;
  const used = usage.membersUsed(inst.id, (chain) => constants.integer(chain, chain.idAt(1)));
  return parts.filter(({ path }) => used?.has(path[0]) ?? true);
}

function located(site: Site, part: Part): [Location, Scalar] {
  const { location = site.refuse(`${site.inst.id} needs the decoration Location or BuiltIn`), type } = part;
  if (type.scalar.endsWith('8') || type.scalar === 'bool') site.refuse('a location holds numbers of 16 to 64 bits');
  return [{ ...part, location }, type.scalar as Scalar];
}

function addressOf(site: Site, { type, address }: MemoryPointer, { path }: Part): Value {
  return path.length === 0 ? address : site.out.gep(site.irOf(type), address, [0, ...path]);
}

/** Of a built-in variable that is an array. */
function elementOf(whole: SpirvType, { path }: Part): number {
  return path.at(whole.kind === 'struct' ? 1 : 0) ?? 0;
}

export function readInput(site: Site, variable: MemoryPointer): void {
  const [{ out }, { variables }] = [site, site.program];
  for (const part of partsOf(site, variable.type)) {
    const { builtIn, type } = part;
    const read = builtIn
      ? variables.readBuiltIn(out, builtIn, elementOf(variable.type, part))
      : variables.readLocation(out, ...located(site, part), type.length);
    const isCount = familyOf(read.type) === 'integer' && familyOf(type.ir) === 'integer';
    const value = isCount ? resized(out, read, type.ir, false) : read;
    if (value.type !== type.ir) site.refuse(`${type.id} is not the type of ${builtIn}`);
    out.builder.store(value, addressOf(site, variable, part));
  }
}

/** `site` is that of the variable's declaration. */
export function writeOutput(site: Site, variable: MemoryPointer): void {
  const [{ out }, { variables }] = [site, site.program];
  for (const part of partsOf(site, variable.type)) {
    const { builtIn, type } = part;
    const value = out.builder.load(type.ir, addressOf(site, variable, part));
    if (!builtIn) variables.writeLocation(out, ...located(site, part), value);
    else if (!type.scalar.endsWith('32')) site.refuse(`${type.id} is not the type of ${builtIn}`);
    else variables.writeBuiltIn(out, builtIn, value, elementOf(variable.type, part));
  }
}
