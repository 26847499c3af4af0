// Inlined code keeps its own source locations, each extended by the place of the call that it stands for.

import { isCallSite, isDebugCall, intrinsicName } from '../../ir/calls.ts';
import { fieldOf } from '../../ir/debug-info.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { type Metadata, type MetadataField, type MetadataNode, tupleMetadata } from '../../ir/metadata.ts';
import { loopProperties, makeLoopId } from '../../ir/loop-metadata.ts';

/** Erases the calls of `llvm.dbg.*` among `copies` that cannot be kept. */
export function markAsInlined(copies: readonly Instruction[], call: Instruction): void {
  const place = locationOfCall(call);
  const relocate = place && relocator(place);
  const loopIds = new Map<MetadataNode, MetadataNode>();

  for (const copy of copies) {
    // Assignment tracking links stores to variables by ids that must not be shared between functions.
    copy.setAttachment('DIAssignID', undefined);
    const records = copy.debugRecords.filter(({ name }) => name !== 'dbg_assign');
    copy.debugRecords = relocate ? records.map(({ name, operands }) => ({ name, operands: moved(operands) })) : [];

    const location = copy.attachment('dbg');
    const fallback = isCallSite(copy) ? place : undefined;
    copy.setAttachment('dbg', location && copy.opcode !== 'alloca' ? relocate?.(location) : fallback);

    const loopId = copy.attachment('llvm.loop');
    if (loopId) {
      if (!loopIds.has(loopId)) loopIds.set(loopId, makeLoopId(moved(loopProperties(loopId))));
      copy.setAttachment('llvm.loop', loopIds.get(loopId));
    }
    if (isDebugCall(copy) && (!place || intrinsicName(copy) === 'llvm.dbg.assign')) copy.erase();
  }

  function moved(list: readonly Metadata[]): Metadata[] {
    return list.flatMap((each) => (isLocation(each) ? (relocate?.(each) ?? []) : each));
  }
}

function isLocation(value: MetadataField['value'] | undefined): value is MetadataNode {
  if (!value || typeof value === 'string' || Array.isArray(value)) return false;
  return value.kind === 'node' && value.specialisation === 'DILocation';
}

/** Line 0 of the caller stands in for a missing location. Undefined if the caller has no debug info. */
function locationOfCall(call: Instruction): MetadataNode | undefined {
  const scope = call.function.attachments.find(({ name }) => name === 'dbg')?.node;
  const own = call.attachment('dbg');
  if (own || !scope) return own;
  return locationWith([
    { name: 'line', value: '0' },
    { name: 'scope', value: scope },
  ]);
}

/** Gives the function that appends `place` to a location's chain of `inlinedAt`. */
function relocator(place: MetadataNode): (location: MetadataNode) => MetadataNode {
  // Distinct, so that two calls on one line remain two instances of the callee.
  const site = locationWith(place.fields, true);
  const done = new Map<MetadataNode, MetadataNode>();
  return (location) => {
    const chain = new Set([location]);
    for (const link of chain) {
      const outer = fieldOf(link, 'inlinedAt');
      if (isLocation(outer)) chain.add(outer);
    }
    let outer = site;
    for (const link of [...chain].toReversed()) {
      const fields = link.fields.filter(({ name }) => name !== 'inlinedAt');
      outer = done.get(link) ?? locationWith([...fields, { name: 'inlinedAt', value: outer }], link.distinct);
      done.set(link, outer);
    }
    return outer;
  };
}

function locationWith(fields: MetadataField[], distinct = false): MetadataNode {
  return { ...tupleMetadata([], distinct), specialisation: 'DILocation', fields };
}
