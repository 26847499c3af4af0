// Interface blocks: uniform and storage buffers, push constants, and groups of inputs or outputs.

import type { Variable } from '../../tree/program.ts';
import type { BlockKind, ResourceType, ShaderType } from '../../tree/types.ts';
import type { InterfaceBlock } from '../syntax/nodes.ts';
import { blockType, type BlockMember, type Packing } from './block-layout.ts';
import type { Checker } from './checker.ts';
import { addToOutline, checkMembers, noteMembers, sized, type Member } from './declared-types.ts';
import { withDimensions, withinLimits } from './expressions.ts';
import type { Maker } from './maker.ts';
import { checkQualifiers, type Qualified } from './qualifiers.ts';
import type { Mutable } from './symbols.ts';
import { contentsOf, spellType, UNKNOWN } from './types.ts';
import { declareVariable, declareVarying, redeclares } from './variables.ts';

export function checkBlock(c: Checker, node: InterfaceBlock): void {
  const { name, span, instance } = node;
  const qualified = checkQualifiers(c, node.qualifiers);
  const { storage } = qualified;
  const members = checkMembers(c, node);
  const fields = members.map(({ field }) => field);
  addToOutline(c, 'buffer', name, span, node.extent, fields);
  if (name === 'gl_PerVertex') {
    for (const { field, qualified: own } of members) redeclares(c, field.name, field.type, own, field.span);
    return;
  }
  if (!storage || storage === 'inout' || storage === 'shared')
    return void c.error(span, "a block must be 'uniform', 'buffer', 'in' or 'out'");
  if (instance?.initialiser) c.error(instance.initialiser.span, 'a block cannot have an initialiser');
  for (const { type, name: member, span: at } of fields) {
    const mayBeOpen = storage === 'buffer' && member === fields.at(-1)?.name && type.kind === 'array';
    if (contentsOf(type).isOpaque) c.error(at, `a block cannot hold a '${spellType(type)}'`);
    sized(c, mayBeOpen ? type.element : type, member, at);
  }

  const isVarying = storage === 'in' || storage === 'out';
  const one = withinLimits(c, { kind: 'struct', name, fields }, span);
  const whole = isVarying || one === UNKNOWN ? one : bufferType(c, node, qualified, members);
  const variable: Mutable<Variable> = {
    name: instance?.name.text ?? name,
    span: instance?.name.span ?? span,
    type: withDimensions(c, whole, instance?.dimensions ?? [], span),
    storage: isVarying ? 'static' : 'uniform',
    isConstant: !isVarying,
  };
  if (isVarying) {
    variable.type = sized(c, variable.type, variable.name, variable.span);
    for (const { field, qualified: own } of members) c.placements.set(field, own.placement);
    declareVarying(c, variable, storage, qualified.placement);
  } else declareBuffer(c, variable, qualified, members);

  if (instance) {
    noteMembers(c, whole, fields);
    return declareVariable(c, variable, storage);
  }
  for (const [at, { name: member, span: place, type }] of fields.entries()) {
    const use = (make: Maker) =>
      whole === UNKNOWN
        ? make.unknown
        : make.part(isVarying ? make.variable(variable) : make.contents(make.variable(variable)), at);
    c.declare({ kind: 'variable', name: member, span: place, type, qualifiers: storage, variable, use });
  }
}

function bufferType(
  c: Checker,
  { name }: InterfaceBlock,
  qualified: Qualified,
  members: readonly Member[],
): ShaderType {
  const { storage = '', words, values } = qualified;
  const isPushed = qualified.flags.includes('push_constant');
  const flags = [...(isPushed ? [] : (c.defaults.get(storage) ?? [])), ...qualified.flags];
  const stated = flags.findLast((flag): flag is Packing => ['std140', 'std430', 'scalar'].includes(flag));
  const isReadOnly = words.has('readonly') || members.every((member) => member.qualified.words.has('readonly'));
  const kind: BlockKind = storage === 'uniform' ? storage : isReadOnly ? 'readonly' : 'storage';
  const placed = members.map(({ field, qualified: own }): BlockMember => {
    const align = own.values.get('align') ?? values.get('align');
    const isSound = align === undefined || Number.isInteger(Math.log2(align));
    if (!isSound) c.error(field.span, "'align' must be a power of two");
    return {
      field,
      isRowMajor: [...flags, ...own.flags].findLast((flag) => flag.endsWith('_major')) === 'row_major',
      offset: own.values.get('offset'),
      align: isSound ? align : undefined,
    };
  });
  const type = blockType(kind, name, placed, stated ?? (storage === 'uniform' && !isPushed ? 'std140' : 'std430'));
  checkOffsets(c, type, placed);
  const isCoherent = [qualified, ...members.map((member) => member.qualified)].some(
    (each) => each.words.has('coherent') || each.words.has('volatile'),
  );
  return { ...type, isGloballyCoherent: isCoherent && kind === 'storage' };
}

function checkOffsets(c: Checker, { block }: ResourceType, members: readonly BlockMember[]): void {
  const placed = (block?.layout.members ?? []).map((member, at) => ({ ...member, field: members[at].field }));
  let end = 0;
  for (const { field, offset, layout } of placed.sort((a, b) => a.offset - b.offset)) {
    // Vulkan lets a vector lie wherever its components can.
    const alignment = field.type.kind === 'vector' ? layout.size / field.type.length : layout.alignment;
    if (offset % alignment !== 0)
      c.error(field.span, `the offset of '${field.name}' must be a multiple of ${alignment}`);
    else if (offset < end) c.error(field.span, `'${field.name}' overlaps the member before it`);
    end = offset + layout.size;
  }
}

function declareBuffer(
  c: Checker,
  variable: Mutable<Variable>,
  { storage, words, flags, values }: Qualified,
  members: readonly Member[],
): void {
  c.globals.push(variable);
  for (const { field, qualified } of members) {
    const reason =
      storage === 'uniform'
        ? 'a uniform'
        : words.has('readonly') || qualified.words.has('readonly')
          ? 'readonly'
          : undefined;
    if (reason) c.readOnly.set(field, `'${field.name}', which is ${reason}`);
  }
  if (!flags.includes('push_constant')) {
    c.bound.push({ variable, binding: values.get('binding'), set: values.get('set') });
    c.needs.openGl ||= !values.has('binding');
    return;
  }
  if (storage !== 'uniform' || variable.type.kind === 'array')
    c.error(variable.span, "push constants are one 'uniform' block");
  variable.descriptors = [{ name: 'pushConstants' }];
}
