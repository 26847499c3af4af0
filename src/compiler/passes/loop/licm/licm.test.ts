import { expect, test } from 'vitest';
import { transformChecked } from '../../../../testing/ir/behaviour.ts';
import { transform } from '../../../../testing/ir/text.ts';

/** Says in which block `%x` ends up, and gives the code. */
function run(pipeline: string, { body = '', test: header = '', after = '', noalias = 'noalias' }) {
  const source = `
    target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @f(ptr addrspace(1) ${noalias} %p, ptr addrspace(1) ${noalias} %q, i32 %n) {
    entry:
      br label %header
    header:
      %i = phi i32 [ 0, %entry ], [ %next, %body ]
      ${header}
      %goes = icmp slt i32 %i, %n
      br i1 %goes, label %body, label %exit
    body:
      ${body}
      %next = add i32 %i, 1
      br label %header
    exit:
      ${after}
      ret void
    }`;
  const buffer = { type: 'i32', buffer: [3] } as const;
  const { module, text } = transformChecked(source, pipeline, {
    workgroupSize: [1, 1, 1],
    args: [buffer, buffer, { type: 'i32', value: 4 }],
  });
  const instructions = module.definitions()[0].instructions();
  const places = (opcode: string) =>
    instructions.filter((inst) => inst.opcode === opcode).map(({ block }) => block.name);
  return { places, text };
}

const COPY = '%x = load i32, ptr addrspace(1) %p\n store volatile i32 %i, ptr addrspace(1) %q';
const ACCUMULATE = `
  %old = load i32, ptr addrspace(1) %p
  %new = xor i32 %old, %i
  store i32 %new, ptr addrspace(1) %p`;
const BALLOT = '%x = call i64 @llvm.amdgcn.ballot.i64(i1 true)';

test('loop-rotate leaves a guard, and one block that tests at its end', () => {
  const { places, text } = run('loop-rotate', {});
  expect(places('icmp')).toEqual(['entry', 'body']);
  expect(text).toContain('icmp slt i32 %next, %n');
});

test('loop-rotate does not copy a convergent test', () => {
  expect(run('loop-rotate', { test: BALLOT }).places('icmp')).toEqual(['header']);
});

test('arithmetic is hoisted, but a division only from where it is sure to run', () => {
  const body = '%x = mul i32 %n, 3\n %y = udiv i32 9, %x';
  expect(run('licm', { body }).places('mul')).toEqual(['entry']);
  expect(run('licm', { body }).places('udiv')).toEqual(['body']);
  expect(run('loop-rotate,licm', { body }).places('udiv')).toEqual(['body.lr.ph']);
});

test('a load is hoisted only past writes that cannot reach it', () => {
  const body = `${COPY.replace('volatile', '')}\n %y = load i32, ptr addrspace(1) %q`;
  const firstLoad = (shape: object) => run('loop-rotate,licm', { body, ...shape }).places('load')[0];
  expect(firstLoad({})).toBe('body.lr.ph');
  expect(firstLoad({ noalias: '' })).toBe('body');
  expect(firstLoad({ body: COPY.replace('load', 'load volatile') })).toBe('body');
  expect(firstLoad({ body: `${body}\n call void @llvm.amdgcn.s.barrier()` })).toBe('body');
});

test('a convergent call stays', () => {
  expect(run('licm', { test: BALLOT }).places('call')).toEqual(['header']);
});

test('what only the exit uses is sunk', () => {
  const shape = { test: '%x = mul i32 %i, 3\n %y = mul i32 %x, %x', after: 'store i32 %y, ptr addrspace(1) %p' };
  expect(run('licm', shape).places('mul')).toEqual(['exit', 'exit']);
});

test('the user of a token is not sunk', () => {
  const { text } = transform(
    `declare token @llvm.example.begin()
    declare i32 @llvm.example.read(token) memory(none) nounwind willreturn
    define i32 @f(i1 %again) {
    entry:
      br label %loop
    loop:
      %token = call token @llvm.example.begin()
      %x = call i32 @llvm.example.read(token %token)
      br i1 %again, label %loop, label %exit
    exit:
      ret i32 %x
    }`,
    'licm',
  );
  expect(text).toContain('%x.lcssa = phi i32');
});

test('a location is kept in a register only if the loop is sure to store to it', () => {
  expect(run('licm', { body: ACCUMULATE }).places('store')).toEqual(['body']);
  const { places } = run('loop-rotate,licm', { body: ACCUMULATE });
  expect([...places('load'), ...places('store')]).toEqual(['body.lr.ph', 'exit.loopexit']);
});
