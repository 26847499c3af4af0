/** What a function states about the launches that it is for, and the LDS that a launch may add. */
import { flatWorkgroupSizes, requiredWorkgroupSize } from '../../compiler/analysis/workgroup-size.ts';
import { reachableFrom } from '../../compiler/graph/orders.ts';
import { findAttribute } from '../../compiler/ir/attributes.ts';
import { alignTo } from '../../compiler/ir/data-layout.ts';
import type { Func } from '../../compiler/ir/function.ts';
import { globalsUsedBy } from '../../compiler/ir/global-references.ts';
import type { Global } from '../../compiler/ir/globals.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { MAX_LOCAL_BYTES, type Launch } from '../launch/launch.ts';
import { brokenLimit } from '../launch/stated-limits.ts';
import type { Grid } from '../launch/runtime-data.ts';
import { LOCAL } from './address-spaces.ts';

export function checkStatedLimits(fn: Func, grid: Grid): void {
  const counts = findAttribute(fn.attributes.function, 'amdgpu-max-num-workgroups')?.value;
  const limits = {
    requiredSize: requiredWorkgroupSize(fn),
    lanes: flatWorkgroupSizes(fn),
    maxWorkgroups: counts?.split(',').map(Number),
  };
  const problem = brokenLimit(limits, grid);
  if (problem) throw new InputError(`@${fn.name} ${problem}`, fn.origin.span);
}

/** What the launch gives, or else all that the kernel's other LDS leaves. Undefined if it has no use for any. */
export function dynamicLdsBytes(fn: Func, launch: Pick<Launch, 'args' | 'dynamicLdsBytes'>): number | undefined {
  const { layout, variables } = fn.module;
  const isLocal = (global: Global): boolean => global.kind === 'variable' && addressSpaceOf(global.type) === LOCAL;
  const hasDynamic = [...variables].some((each) => isLocal(each) && layout.allocSize(each.valueType) === 0);
  if (launch.dynamicLdsBytes !== undefined || !hasDynamic) return launch.dynamicLdsBytes;
  const reached = [...reachableFrom<Global>([fn], (global) => [...globalsUsedBy(global)])];
  const sizes = [
    ...reached.flatMap((each) => (each.kind === 'variable' && isLocal(each) ? layout.allocSize(each.valueType) : [])),
    ...launch.args.flatMap((argument) => ('localBytes' in argument ? argument.localBytes : [])),
  ];
  return Math.max(0, MAX_LOCAL_BYTES - sizes.reduce((total, size) => total + alignTo(size, 16), 0));
}
