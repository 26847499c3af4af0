/** What an instruction says about the memory that it touches. */
import { memoryAccess, underlyingObject } from '../../../compiler/ir/addressing.ts';
import { hasAttribute } from '../../../compiler/ir/attributes.ts';
import { isOp, type Instruction } from '../../../compiler/ir/instruction.ts';
import type { Metadata, MetadataNode } from '../../../compiler/ir/metadata.ts';
import { Flag } from '../../../compiler/ir/opcodes.ts';
import { addressSpaceOf } from '../../../compiler/ir/types.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { AddressSpace } from '../../../compiler/targets/amdgpu/address-spaces.ts';
import { metadataIntegers } from './values.ts';

export interface AccessPromises {
  /** Neither atomic nor volatile, so it must not race. */
  readonly isPlain: boolean;
  /** A load from memory that never changes. */
  readonly isInvariant: boolean;
  /** A load from memory that this kernel has not stored to. */
  readonly isUnclobbered: boolean;
  /** The types that `!tbaa` leads through, from the outermost struct to the root, and the offset within each. */
  readonly path: ReadonlyMap<Metadata, bigint>;
  readonly scopes: readonly MetadataNode[];
  /** The scopes in `!noalias`. */
  readonly apartFrom: readonly MetadataNode[];
  /** The ranges in `!noalias.addrspace`. */
  readonly excludedSpaces: readonly bigint[];
  /** The argument, variable or stack slot that the address is computed from, where that is certain. */
  readonly root: Value | undefined;
  /** The attribute of that argument which forbids this access. */
  readonly forbiddenBy: string | undefined;
}

/** For the accesses that intrinsics make, which may be atomic. */
export const NO_PROMISES: AccessPromises = {
  isPlain: false,
  isInvariant: false,
  isUnclobbered: false,
  path: new Map(),
  scopes: [],
  apartFrom: [],
  excludedSpaces: [],
  root: undefined,
  forbiddenBy: undefined,
};

const MAX_ROOT_SEARCH = 32;

export function accessPromises(inst: Instruction): AccessPromises {
  const pointer = memoryAccess(inst)?.pointer;
  if (!pointer) return NO_PROMISES;
  const isLoad = inst.opcode === 'load';
  const isPlain = (inst.is('load') || inst.is('store')) && !inst.data.ordering && !inst.hasFlag(Flag.volatile);
  const isConstant = addressSpaceOf(pointer.type) === AddressSpace.constant;
  // A narrow atomic keeps its metadata when it is widened over its neighbours.
  const nodes = (name: string): MetadataNode[] =>
    isPlain ? (inst.attachment(name)?.operands ?? []).filter((operand) => operand?.kind === 'node') : [];
  const root = rootOf(pointer);
  const forbidding = ['readnone', isLoad ? 'writeonly' : 'readonly'];
  return {
    isPlain,
    isInvariant: isLoad && isPlain && (isConstant || inst.attachment('invariant.load') !== undefined),
    isUnclobbered: inst.attachment('amdgpu.noclobber') !== undefined,
    path: accessPath(isPlain ? inst.attachment('tbaa') : undefined),
    scopes: nodes('alias.scope'),
    apartFrom: nodes('noalias'),
    excludedSpaces: metadataIntegers(inst, 'noalias.addrspace'),
    root,
    forbiddenBy: root?.kind === 'argument' ? forbidding.find((name) => hasAttribute(root.attributes, name)) : undefined,
  };
}

function rootOf(pointer: Value): Value | undefined {
  const seen = new Set([underlyingObject(pointer)]);
  const roots: Value[] = [];
  for (const value of seen) {
    if (seen.size > MAX_ROOT_SEARCH) return undefined;
    if (!isOp(value, 'phi') && !isOp(value, 'select')) roots.push(value);
    else
      for (const source of value.operands().slice(value.opcode === 'phi' ? 0 : 1)) seen.add(underlyingObject(source));
  }
  const [root] = roots;
  const isObject = roots.length === 1 && (root.kind === 'argument' || root.kind === 'variable' || isOp(root, 'alloca'));
  return isObject ? root : undefined;
}

function integerOf(operand: Metadata | null | undefined): bigint {
  return operand?.kind === 'value' && operand.value.kind === 'int' ? operand.value.value : 0n;
}

/** A type lists its fields, each with an offset. A scalar's one field is its parent. An old tag is the type itself. */
function accessPath(tag: MetadataNode | undefined): Map<Metadata, bigint> {
  const path = new Map<Metadata, bigint>();
  const isOld = tag?.operands[0]?.kind === 'string';
  let type = isOld ? tag : tag?.operands[0];
  let offset = isOld ? 0n : integerOf(tag?.operands[2]);
  while (type?.kind === 'node' && !path.has(type)) {
    path.set(type, offset);
    const { operands }: MetadataNode = type;
    let field = 1;
    while (field + 2 < operands.length && integerOf(operands[field + 3]) <= offset) field += 2;
    if (operands.length > 3) offset -= integerOf(operands[field + 1]);
    else offset = 0n;
    // In the newer format, which is not followed, a type starts with its parent.
    type = operands[0]?.kind === 'string' ? operands[field] : undefined;
  }
  return path;
}

/**
 * Whether `!tbaa` says that two accesses cannot touch the same bytes: they share a root, and neither leads to the
 * other.
 */
export function haveDistinctTypes({ path: a }: AccessPromises, { path: b }: AccessPromises): boolean {
  if (a.size === 0 || b.size === 0) return false;
  const [[baseOfA, offsetOfA]] = a;
  const [[baseOfB, offsetOfB]] = b;
  const leadsTo = (path: typeof a, base: Metadata, offset: bigint): boolean => path.get(base) === offset;
  if (leadsTo(a, baseOfB, offsetOfB) || leadsTo(b, baseOfA, offsetOfA)) return false;
  return [...a.keys()].at(-1) === [...b.keys()].at(-1);
}

/** Whether `!alias.scope` and `!noalias` say so: in some domain, one is apart from all the scopes of the other. */
export function haveDistinctScopes(a: AccessPromises, b: AccessPromises): boolean {
  if (a.scopes.length + b.scopes.length === 0) return false;
  const isApart = ({ scopes }: AccessPromises, { apartFrom }: AccessPromises): boolean =>
    scopes.some(({ operands: [, domain] }) =>
      scopes.every((scope) => scope.operands[1] !== domain || apartFrom.includes(scope)),
    );
  return isApart(a, b) || isApart(b, a);
}
