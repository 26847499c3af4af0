import { describe, expect, it } from 'vitest';
import {
  compileChecked,
  compileToGcn,
  laneKernel,
  laneLaunch,
  MAIN_PROCESSORS,
} from '../../../../testing/amdgpu/compile.ts';

const reader = (name: string, linkage: string, intrinsic: string) => `define ${linkage} i32 @${name}(i32 %a) noinline {
  %id = call i32 @llvm.amdgcn.${intrinsic}()
  %sum = add i32 %id, %a
  ret i32 %sum
}
`;

describe.each(MAIN_PROCESSORS)('on %s', (target) => {
  it('functions behind one pointer get the different launch values that they read', () => {
    const text = `${reader('item', 'internal', 'workitem.id.y')}${reader('group', 'weak', 'workgroup.id.z')}
      define internal i32 @relay(ptr %f, i32 %a) noinline {
        %result = call i32 %f(i32 %a)
        ret i32 %result
      }
      ${laneKernel(`%first = call i32 @relay(ptr @item, i32 %x)
      %second = call i32 @relay(ptr @group, i32 %first)
      %third = call i32 @item(i32 %second)
      %r = call i32 @group(i32 %third)`)}`.replace(
      '%slot = getelementptr i32, ptr addrspace(1) %out, i32 %lane',
      `%row = call i32 @llvm.amdgcn.workitem.id.y()
      %layer = call i32 @llvm.amdgcn.workgroup.id.z()
      %slot = getelementptr [2 x [2 x [16 x i32]]], ptr addrspace(1) %out, i32 0, i32 %layer, i32 %row, i32 %lane`,
    );
    const launch = { ...laneLaunch(), workgroupSize: [16, 2, 1], workgroups: [1, 1, 2] } as const;
    expect(compileChecked(text, { target }, launch)).toContain('s_swappc_b64');
  });
});

it.each(['gfx900', 'gfx1030'])('%s sets up flat scratch for a callee', (target) => {
  const text = `define internal i32 @throughFlat(i32 %a) noinline {
      %cell = alloca i32, addrspace(5)
      %flat = addrspacecast ptr addrspace(5) %cell to ptr
      store volatile i32 %a, ptr %flat
      %back = load volatile i32, ptr addrspace(5) %cell
      ret i32 %back
    }
    ${laneKernel('%r = call i32 @throughFlat(i32 %x)')}`;
  expect(compileChecked(text, { target, optLevel: 0 }, laneLaunch())).toContain('flat_scratch_init 1');
});

it('gives an external function every launch value that no attribute rules out', () => {
  const enabled = (attributes: string) =>
    compileToGcn(`declare void @elsewhere()
      define amdgpu_kernel void @k() ${attributes} {
        call void @elsewhere()
        ret void
      }`).match(/(?<=sgpr_)\w+(_ptr|_id|_id_[yz]|_init)(?= 1)|workitem_id 2/g);
  // prettier-ignore
  expect(enabled('')).toEqual([
    'dispatch_ptr', 'queue_ptr', 'kernarg_segment_ptr', 'dispatch_id', 'flat_scratch_init', 'workgroup_id_y', 'workgroup_id_z', 'workitem_id 2',
  ]);
  expect(enabled('"amdgpu-no-queue-ptr"')).not.toContain('queue_ptr');
});
