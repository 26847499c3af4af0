import { expect, test } from 'vitest';
import { compileChecked, mnemonicsOf } from '../../../../testing/amdgpu/compile.ts';

const UNSCHEDULED = { flags: { 'enable-misched': '0' } };
const LAUNCH = {
  workgroupSize: [4, 1, 1] as [number, number, number],
  args: [{ type: 'u32' as const, buffer: Array.from({ length: 64 }, (_, i) => i) }],
};

const kernel = (body: string) => `
  declare i32 @llvm.amdgcn.workitem.id.x()
  define amdgpu_kernel void @k(ptr addrspace(1) %data) {
    %id = call i32 @llvm.amdgcn.workitem.id.x()
    %near = getelementptr i32, ptr addrspace(1) %data, i32 %id
    %far = getelementptr i32, ptr addrspace(1) %near, i32 32
    ${body}
    store i32 %result, ptr addrspace(1) %near
    ret void
  }`;

const twoLoads = (between: string) =>
  kernel(`
    %a = load i32, ptr addrspace(1) %near
    %square = mul i32 %a, %a
    ${between}
    %b = load i32, ptr addrspace(1) %far
    %result = xor i32 %square, %b`);

const memoryAndMultiply = (assembly: string) =>
  mnemonicsOf(assembly).flatMap((name) => /^global_(load|store)|v_(mul)/.exec(name)?.slice(1).filter(Boolean) ?? []);

test('an independent load starts before the first is waited for', () => {
  expect(memoryAndMultiply(compileChecked(twoLoads(''), UNSCHEDULED, LAUNCH))).toEqual([
    'load',
    'mul',
    'load',
    'store',
  ]);
  expect(memoryAndMultiply(compileChecked(twoLoads(''), {}, LAUNCH))).toEqual(['load', 'load', 'mul', 'store']);
});

test('a load does not pass a store', () => {
  const assembly = compileChecked(twoLoads('store i32 %square, ptr addrspace(1) %far'), {}, LAUNCH);
  expect(memoryAndMultiply(assembly)).toEqual(['load', 'mul', 'store', 'load', 'store']);
});

test('values are computed as they are needed', () => {
  const each = (line: (n: number) => string) => Array.from({ length: 12 }, (_, n) => line(n)).join('\n');
  const source = kernel(`
    ${each((n) => `%term${n} = xor i32 %id, ${n + 1}`)}
    %sum0 = add i32 %id, 1
    ${each((n) => `%sum${n + 1} = mul i32 %sum${n}, %term${n}`)}
    %result = add i32 %sum12, 1`);
  const vgprs = [UNSCHEDULED, {}].map((request) =>
    Number(/NumVgprs: (\d+)/.exec(compileChecked(source, request, LAUNCH))?.[1]),
  );
  expect(vgprs[0]).toBeGreaterThan(12);
  expect(vgprs[1]).toBeLessThan(6);
});

test('stores leave together', () => {
  const each = (line: (n: number) => string) => [1, 2, 3].map(line).join('\n');
  const source = kernel(`
    %v0 = load i32, ptr addrspace(1) %near
    ${each((n) => `%v${n} = mul i32 %v${n - 1}, %v0\n%p${n} = getelementptr i32, ptr addrspace(1) %near, i32 ${8 * n}\nstore i32 %v${n}, ptr addrspace(1) %p${n}`)}
    %result = mul i32 %v3, %v0`);
  expect(memoryAndMultiply(compileChecked(source, {}, LAUNCH)).join(' ')).toBe(
    'load mul mul mul mul store store store store',
  );
});
