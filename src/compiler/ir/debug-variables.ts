// Reads what LLVM's debug info says of variables into the marks that the front ends leave too.

import { fieldOf, fragmentOf, nodeOf, variableNotes } from './debug-info.ts';
import type { MetadataNode } from './metadata.ts';
import type { Module } from './module.ts';
import { markAssigned, setHome, type SourceVariable } from './source-variables.ts';
import { isAggregate } from './types.ts';

/** Types and inlined calls nest only so deep, but bad metadata may form a circle. */
const MAX_DEPTH = 64;

export function markDebugVariables(module: Module): void {
  if (!module.namedMetadata.has('llvm.dbg.cu')) return;
  const variables = new Map<MetadataNode, SourceVariable>();
  for (const note of module.definitions().flatMap(variableNotes)) {
    const fragment = fragmentOf(note.expression);
    const name = nameOf(note.variable);
    if (!fragment || !name || fragment.start % 8 !== 0) continue;
    const type = nodeOf(note.variable, 'type');
    const variable = variables.get(note.variable) ?? { name, scalarAt: (offset) => scalarIn(type, 8 * offset) };
    variables.set(note.variable, variable);
    const home = { variable, offset: fragment.start / 8, depth: inliningDepth(note.location) };
    const { value } = note.subject;
    if (note.kind === 'value') markAssigned(value, home, module.layout);
    // DXC turns an array of structs into an array for each member, and gives each the place of its first element.
    else if (value.kind === 'instruction' && value.is('alloca')) {
      const isStrided =
        module.dialect === 'dxc' && fragment.bits !== undefined && isAggregate(value.data.allocatedType);
      if (!isStrided) setHome(value, home);
    }
  }
}

function nameOf(node: MetadataNode): string | undefined {
  const name = fieldOf(node, 'name');
  return typeof name === 'string' && /^"[\w$]+"$/.test(name) ? name.slice(1, -1) : undefined;
}

function numberOf(node: MetadataNode, name: string): number {
  return Number(fieldOf(node, name) ?? 0);
}

function inliningDepth(location: MetadataNode | undefined): number {
  let depth = 0;
  for (let at = nodeOf(location, 'inlinedAt'); at && depth < MAX_DEPTH; at = nodeOf(at, 'inlinedAt')) depth++;
  return depth;
}

const ALIASES = /^DW_TAG_(typedef|const_type|volatile_type|restrict_type|atomic_type)$/;

function withoutAliases(type: MetadataNode | undefined): MetadataNode | undefined {
  let found = type;
  for (let depth = 0; found && depth < MAX_DEPTH; depth++) {
    if (!ALIASES.test(tagOf(found))) return found;
    found = nodeOf(found, 'baseType');
  }
  return undefined;
}

function tagOf(node: MetadataNode): string {
  const tag = fieldOf(node, 'tag');
  return typeof tag === 'string' ? tag : '';
}

function elementsOf(type: MetadataNode): MetadataNode[] {
  return nodeOf(type, 'elements')?.operands.filter((operand) => operand?.kind === 'node') ?? [];
}

/** A step into a type. */
interface Descent {
  readonly path: readonly string[];
  readonly type: MetadataNode | undefined;
  /** The bits from the start of `type`. */
  readonly offset: number;
}

function scalarIn(root: MetadataNode | undefined, bits: number): ReturnType<SourceVariable['scalarAt']> {
  const path: string[] = [];
  let step: Descent | undefined = { path, type: root, offset: bits };
  for (let depth = 0; step && depth < MAX_DEPTH; depth++) {
    const type = withoutAliases(step.type);
    if (!type) return undefined;
    if (type.specialisation !== 'DICompositeType' || tagOf(type) === 'DW_TAG_enumeration_type')
      return step.offset === 0 ? { path, bytes: numberOf(type, 'size') / 8 } : undefined;
    step = tagOf(type) === 'DW_TAG_array_type' ? elementAt(type, step.offset) : memberAt(type, step.offset);
    path.push(...(step?.path ?? []));
  }
  return undefined;
}

function elementAt(array: MetadataNode, offset: number): Descent | undefined {
  const type = withoutAliases(nodeOf(array, 'baseType'));
  const counts = elementsOf(array).map((range) => numberOf(range, 'count'));
  const total = counts.reduce((product, count) => product * count, 1);
  const flags = fieldOf(array, 'flags');
  const isVector = typeof flags === 'string' && flags.includes('DIFlagVector');
  // A vector of three takes the room of four, and the size of DXC's structs leaves out their padding.
  const stride = isVector && type ? numberOf(type, 'size') : numberOf(array, 'size') / total;
  let index = Math.floor(offset / stride);
  if (!Number.isInteger(stride) || !(index < total)) return undefined;
  if (isVector && total <= 4) return { path: [`.${'xyzw'[index]}`], type, offset: offset % stride };
  const path: string[] = [];
  for (const count of counts.toReversed()) {
    path.unshift(`[${index % count}]`);
    index = Math.floor(index / count);
  }
  return { path, type, offset: offset % stride };
}

/** Bits that several members share, as in a union, have no one name. */
function memberAt(record: MetadataNode, offset: number): Descent | undefined {
  const covering = elementsOf(record).filter((member) => {
    if (!/^DW_TAG_(member|inheritance)$/.test(tagOf(member))) return false;
    const type = withoutAliases(nodeOf(member, 'baseType'));
    const isBase = tagOf(member) === 'DW_TAG_inheritance' && type !== undefined;
    const start = numberOf(member, 'offset');
    return start <= offset && offset < start + numberOf(isBase ? type : member, 'size');
  });
  if (covering.length !== 1) return undefined;
  const [member] = covering;
  const [name, type] = [nameOf(member), withoutAliases(nodeOf(member, 'baseType'))];
  const isBitField = type && tagOf(member) === 'DW_TAG_member' && numberOf(member, 'size') < numberOf(type, 'size');
  return isBitField ? undefined : { path: name ? [`.${name}`] : [], type, offset: offset - numberOf(member, 'offset') };
}
