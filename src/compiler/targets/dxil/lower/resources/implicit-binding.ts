/**
 * Gives each resource that has no `register` the first free registers of its class and space, in declaration order.
 *
 * Upstream counterpart: `DXILResourceImplicitBinding`.
 */
import { Builder } from '../../../../ir/builder.ts';
import { callArguments } from '../../../../ir/calls.ts';
import { i32Constant } from '../../../../ir/constants.ts';
import type { Module } from '../../../../ir/module.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { REGISTER_LETTERS, type ResourceClass } from '../../enumerations.ts';
import { UNBOUNDED } from '../../shader.ts';
import { callsOfIntrinsic, refuse, removeUnusedIntrinsics } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { boundResources, HANDLE_FROM_BINDING, HANDLE_FROM_IMPLICIT_BINDING } from './bindings.ts';
import { readBinding, resourceTypeAt } from './bindings.ts';

export const dxilResourceImplicitBinding = loweringPass({
  name: 'dxil-resource-implicit-binding',
  summary: 'Choose registers for the resources that name none',
  explanation:
    'HLSL lets a resource leave out its `register(u0)`, but DXIL must say where each one is bound. This pass goes ' +
    'through such resources in the order of their declarations, and gives each the first gap that is large enough.',
  run: assignBindings,
});

interface Range {
  readonly resourceClass: ResourceClass;
  readonly space: number;
  readonly lowerBound: number;
  readonly count: number;
}

function assignBindings(module: Module, context: PassContext): void {
  const requests = callsOfIntrinsic(module, HANDLE_FROM_IMPLICIT_BINDING).map((call) => {
    // The arguments are those of a binding, with an order and the space in place of the space and the register.
    const { space: order, lowerBound: space, count } = readBinding(call);
    return { call, order, space, count, resourceClass: resourceTypeAt(call, call.type).resourceClass };
  });
  if (requests.length === 0) return;
  const taken: Range[] = boundResources(module);
  const registers = new Map<number, number>();
  for (const { call, order, ...range } of requests.toSorted((a, b) => a.order - b.order)) {
    let lowerBound = registers.get(order);
    if (lowerBound === undefined) {
      lowerBound =
        firstGap(taken, range) ?? refuse(call, 'resource cannot be allocated: its space has no gap so large');
      registers.set(order, lowerBound);
      taken.push({ ...range, lowerBound });
      context.remark(
        `Bound a resource to ${REGISTER_LETTERS[range.resourceClass]}${lowerBound}, space ${range.space}`,
        call,
      );
    }
    const args = [i32Constant(range.space), i32Constant(lowerBound), ...callArguments(call).slice(2)];
    const bound = Builder.before(call).intrinsic(HANDLE_FROM_BINDING, [call.type], call.type, args);
    bound.takeName(call);
    call.replaceWith(bound);
  }
  removeUnusedIntrinsics(module, (name) => name === HANDLE_FROM_IMPLICIT_BINDING);
}

function firstGap(
  taken: readonly Range[],
  { resourceClass, space, count }: Omit<Range, 'lowerBound'>,
): number | undefined {
  const rivals = taken.filter((each) => each.resourceClass === resourceClass && each.space === space);
  let start = 0;
  for (const rival of rivals.toSorted((a, b) => a.lowerBound - b.lowerBound)) {
    if (count !== UNBOUNDED && start + count <= rival.lowerBound) return start;
    start = Math.max(start, rival.count === UNBOUNDED ? Infinity : rival.lowerBound + rival.count);
  }
  return start + (count === UNBOUNDED ? 0 : count - 1) <= UNBOUNDED ? start : undefined;
}
