import { describe, expect, it } from 'vitest';
import { compileToGcn } from '../../../../testing/amdgpu/compile.ts';

function kernel(attributes: string, rest = '', parameters = '') {
  return `define amdgpu_kernel void @k(${parameters}) ${attributes} {
    %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
    %word = load volatile i32, ptr addrspace(4) %hidden
    ret void
  }
  ${rest}`;
}

const version = (hundreds: number) =>
  `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 ${hundreds}}`;
const services = (assembly: string) => assembly.match(/(?<=hidden_)(?!block|group|remainder|global|grid)\w+/g);

describe('the descriptor and the note', () => {
  it.each([
    ['"amdgpu-ieee"="false"', '.amdhsa_ieee_mode 0'],
    ['"amdgpu-dx10-clamp"="false"', '.amdhsa_dx10_clamp 0'],
    ['"uniform-work-group-size"="true"', '.uniform_work_group_size: 1'],
    ['"amdgpu-max-num-workgroups"="4,4294967295,1"', '.max_num_workgroups_x: 4\n    .max_num_workgroups_z: 1'],
    ['"amdgpu-implicitarg-num-bytes"="48"', '.amdhsa_kernarg_size 48'],
    ['"amdgpu-waves-per-eu"="4,5"', '.amdhsa_next_free_vgpr 41'],
    ['"amdgpu-waves-per-eu"="4,5"', 'Occupancy: 5 of 10 waves per SIMD, limited by amdgpu-waves-per-eu'],
  ])('follow %s', (attribute, line) => {
    expect(compileToGcn(kernel(attribute))).toContain(line);
    expect(compileToGcn(kernel(''))).not.toContain(line);
  });

  it('list the hidden arguments that the kernel may need', () => {
    const all = ['hostcall_buffer', 'multigrid_sync_arg', 'heap_v1', 'default_queue', 'completion_action', 'queue_ptr'];
    expect(services(compileToGcn(kernel('')))).toEqual(all);
    expect(services(compileToGcn(kernel('"amdgpu-no-hostcall-ptr"')))).toEqual(all.slice(1));
    const withLds = compileToGcn(kernel('', '', 'ptr addrspace(3) align 16 %l'));
    expect(withLds).toMatch(/pointee_align: 16[^]*offset: 128\s+.size: 4\s+.value_kind: hidden_dynamic_lds_size/);
  });

  it("are in the module's code object version", () => {
    expect(compileToGcn(kernel('', version(600)))).toContain('.amdhsa_code_object_version 6');
    expect(compileToGcn(kernel('', version(400)))).toMatch(
      /offset: 0\s+.size: 8\s+.value_kind: hidden_global_offset_x/,
    );
    expect(() => compileToGcn(kernel('', version(300)))).toThrow(/versions 4, 5, 6, and not 3/);
  });

  it('describe OpenCL arguments', () => {
    const lists = '!kernel_arg_base_type !{!"image2d_t"} !kernel_arg_access_qual !{!"read_only"}';
    const assembly = compileToGcn(kernel(lists, '', 'ptr addrspace(4) %picture'));
    expect(assembly).toMatch(/access: read_only\s+.name: picture[^]*?value_kind: image/);
  });
});

describe('occupancy', () => {
  const wavesWith = (bytes: number, request = {}) => {
    const text = `@tile = addrspace(3) global [${bytes} x i8] poison
      define amdgpu_kernel void @k() !reqd_work_group_size !{i32 256, i32 1, i32 1} {
        store volatile i8 1, ptr addrspace(3) @tile
        ret void
      }`;
    return Number(/Occupancy: (\d+)/.exec(compileToGcn(text, request))?.[1]);
  };

  it('counts LDS in whole blocks', () => {
    expect([21504, 21505].map((bytes) => wavesWith(bytes))).toEqual([3, 2]);
    expect([21760, 21761].map((bytes) => wavesWith(bytes, { target: 'gfx600' }))).toEqual([3, 2]);
  });

  it('shares the LDS of one compute unit under cumode', () => {
    expect([undefined, '+cumode'].map((features) => wavesWith(21505, { target: 'gfx1030', features }))).toEqual([
      10, 8,
    ]);
  });

  it("follows each processor's register file", () => {
    const text = `define amdgpu_kernel void @k(ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="1,64" {
      %wide = load volatile <90 x i32>, ptr addrspace(1) %p
      store volatile <90 x i32> %wide, ptr addrspace(1) %p
      ret void
    }`;
    const waves = ['gfx1101', 'gfx1102'].map((target) => /Occupancy: (\d+)/.exec(compileToGcn(text, { target }))?.[1]);
    expect(waves).toEqual(['16', '10']);
  });
});
