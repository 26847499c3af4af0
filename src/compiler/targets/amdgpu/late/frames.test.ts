import { describe, expect, test } from 'vitest';
import { compileChecked, compileToGcn } from '../../../../testing/amdgpu/compile.ts';

const LAUNCH = {
  workgroupSize: [20, 1, 1] as [number, number, number],
  args: [{ type: 'u32' as const, buffer: Array.from({ length: 64 }, (_, i) => i * 7) }],
};
const FEW_REGISTERS = { 'amdgpu-max-sgprs': '10', 'amdgpu-max-vgprs': '4' };

/** `body` turns `%id` into `%result`, which each lane stores. */
function kernel(body: string, rest = '', attributes = '') {
  return `
    declare i32 @llvm.amdgcn.workitem.id.x()
    ${rest}
    define amdgpu_kernel void @k(ptr addrspace(1) %out) ${attributes} {
    entry:
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      ${body}
      %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
      store i32 %result, ptr addrspace(1) %slot
      ret void
    }`;
}

/** Loads `count` values, which all stay live across `between`, and sums them with `%x` into `%result`. */
function manyLive(count: number, between: string) {
  const each = (line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
  return `
    ${each((n) => `%p${n} = getelementptr i32, ptr addrspace(1) %out, i32 ${32 + (n % 32)}\n%v${n} = load volatile i32, ptr addrspace(1) %p${n}`)}
    ${between}
    %sum0 = add i32 %x, 0
    ${each((n) => `%m${n} = mul i32 %sum${n}, 3\n%sum${n + 1} = xor i32 %m${n}, %v${n}`)}
    %result = add i32 %sum${count}, 0`;
}

const FIBONACCI = `
  define internal i32 @fib(i32 %n) noinline {
  entry:
    %small = icmp ult i32 %n, 2
    br i1 %small, label %done, label %recurse
  recurse:
    %n1 = sub i32 %n, 1
    %n2 = sub i32 %n, 2
    %a = call i32 @fib(i32 %n1)
    %b = call i32 @fib(i32 %n2)
    %sum = add i32 %a, %b
    br label %done
  done:
    %r = phi i32 [ %n, %entry ], [ %sum, %recurse ]
    ret i32 %r
  }`;

describe.each(['gfx600', 'gfx900', 'gfx1030', 'gfx1100'])('%s', (target) => {
  test('divergent recursion preserves what its callers hold, with and without spills', () => {
    const source = kernel(manyLive(6, '%n = and i32 %id, 7\n%x = call i32 @fib(i32 %n)'), FIBONACCI);
    expect(compileChecked(source, { target }, LAUNCH)).toContain('.amdhsa_uses_dynamic_stack 1');
    expect(compileChecked(source, { target, flags: FEW_REGISTERS }, LAUNCH)).toContain('; Spilled:');
  });

  test('spill slots beyond the reach of an offset', () => {
    const between = `
      %cell = getelementptr i32, ptr addrspace(5) %big, i32 %id
      store volatile i32 %id, ptr addrspace(5) %cell
      %x = load volatile i32, ptr addrspace(5) %cell`;
    const source = kernel(`%big = alloca [1022 x i32], addrspace(5)\n${manyLive(8, between)}`);
    expect(compileChecked(source, { target, flags: FEW_REGISTERS }, LAUNCH)).toMatch(/; ScratchSize: 41\d\d/);
  });

  test("a callee's frame is as aligned as its objects ask", () => {
    const callee = `
      define internal i32 @misalignment() noinline {
        %object = alloca i32, align 128, addrspace(5)
        store volatile i32 1, ptr addrspace(5) %object
        %address = ptrtoint ptr addrspace(5) %object to i32
        ret i32 %address
      }`;
    const body = `
      %own = alloca i32, addrspace(5)
      store volatile i32 1, ptr addrspace(5) %own
      %address = call i32 @misalignment()
      %result = and i32 %address, 127`;
    compileChecked(kernel(body, callee), { target }, LAUNCH);
  });
});

test('a call costs only the VGPRs that the callee uses', () => {
  const callee = 'define internal i32 @twice(i32 %n) noinline { %r = shl i32 %n, 1\n ret i32 %r }';
  const assembly = compileChecked(kernel('%result = call i32 @twice(i32 %id)', callee), {}, LAUNCH);
  expect(assembly).toMatch(/\.amdhsa_next_free_vgpr [23]\n/);
});

test('an attribute caps the VGPRs', () => {
  const source = kernel(manyLive(20, '%x = add i32 %id, 1'), '', '"amdgpu-num-vgpr"="12"');
  expect(compileChecked(source, {}, LAUNCH)).toContain('; NumVgprs: 12');
});

test('a workgroup of 1,024 work-items leaves each 64 VGPRs on gfx900', () => {
  const body = manyLive(70, '%x = add i32 %id, 1');
  expect(compileToGcn(kernel(body))).toContain('; NumVgprs: 64');
  expect(compileToGcn(kernel(body, '', '"amdgpu-flat-work-group-size"="1,256"'))).not.toContain('; Spilled');
});

test('a cap that is not a number is refused', () => {
  const source = kernel('%result = add i32 %id, 1');
  expect(() => compileToGcn(source, { flags: { 'amdgpu-max-vgprs': 'few' } })).toThrow('takes a whole number');
});
