import { describe, expect, it } from 'vitest';
import { decodeText } from '../../../engine/paste/read-source.ts';
import { parseIr, transform } from '../../../testing/ir.ts';
import { shaderFile } from '../../../testing/pastes.ts';
import { available, openSession } from '../../../testing/session.ts';
import { verifyModule } from '../../analysis/verifier.ts';
import { readContainer } from './container/read.ts';
import { validateDxil } from './validator/validate.ts';

describe('typed pointers and the 3.7 dialect', () => {
  const { text } = transform(
    `@table = internal addrspace(3) global [4 x float] zeroinitializer
    declare void @sink(ptr) memory(read)
    define dso_local float @f(ptr %in, i1 %c, i32 %i) {
    entry:
      %slot = alloca { i32, float }
      %field = getelementptr inbounds nuw { i32, float }, ptr %slot, i32 0, i32 1
      store i32 1, ptr %slot
      %first = load float, ptr addrspace(3) @table
      br i1 %c, label %other, label %join
    other:
      %bits = load i32, ptr %field
      br label %join
    join:
      %either = phi ptr [ %field, %entry ], [ %in, %other ]
      call void @sink(ptr %either)
      %value = load float, ptr %in
      %sum = fadd reassoc nnan float %value, %first
      ret float %sum
    }`,
    'dxil-typed-pointers,dxil-dialect',
  );

  it('gives valid IR without an opaque pointer', () => {
    expect(text).not.toMatch(/\bptr\b|dso_local|nuw|reassoc/);
    expect(parseIr(text).dialect).toBe('dxc');
  });

  it.each([
    ['an argument takes the type that it is loaded as', '@f(float* %in'],
    [
      'a first member is reached by a GEP',
      'getelementptr inbounds { i32, float }, { i32, float }* %slot, i32 0, i32 0',
    ],
    ['so is that of a global', 'getelementptr inbounds ([4 x float], [4 x float] addrspace(3)* @table, i32 0, i32 0)'],
    ['another type takes a cast', 'bitcast float* %field to i32*'],
    ['a phi follows its operands', 'phi float* [ %field'],
    ['memory effects take their old names', '{ readonly }'],
  ])('%s', (_, expected) => expect(text).toContain(expected));
});

const shader = (body: string, { stage = 'cs', threads = 64, resources = '!4' } = {}) => `target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
define void @main() {
${body}
  ret void
}
declare float @dx.op.unary.f32(i32, float)
declare double @dx.op.unary.f64(i32, double)
declare void @dx.op.discard(i32, i1)
declare i32 @dx.op.viewID.i32(i32)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
!dx.shaderModel = !{!0}
!dx.entryPoints = !{!1}
!dx.resources = !{!3}
!0 = !{!"${stage}", i32 6, i32 0}
!1 = !{void ()* @main, !"main", null, !3, !2}
!2 = !{i32 4, !{i32 ${threads}, i32 1, i32 1}}
!3 = !{!{${resources}}, null, null, null}
!4 = !{i32 0, i8* undef, !"", i32 0, i32 2, i32 3, i32 11, i32 0, null}
!5 = !{i32 1, i8* undef, !"", i32 0, i32 4, i32 1, i32 11, i32 0, null}`;
const handle = (id: number, register: number) =>
  `%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 ${id}, i32 ${register}, i1 false)`;

describe('the validator', () => {
  it('passes a sound shader', () => {
    expect(
      validateDxil(parseIr(shader(`%s = call float @dx.op.unary.f32(i32 13, float 1.0)\n${handle(0, 4)}`))),
    ).toEqual([]);
  });

  it.each(
    [
      [shader('%s = call double @dx.op.unary.f64(i32 13, double 1.0)'), 4, 'Sin has no f64 overload'],
      [shader('%s = call float @dx.op.unary.f32(i32 35, float 1.0)'), 4, 'through @dx.op.binary'],
      [shader('%s = call float @dx.op.unary.f32(i32 9999, float 1.0)'), 4, 'no DXIL operation 9999'],
      [shader('call void @dx.op.discard(i32 82, i1 true)'), 4, 'not available in a compute shader'],
      [shader('%v = call i32 @dx.op.viewID.i32(i32 138)', { stage: 'vs' }), 4, 'needs shader model 6.1'],
      [shader('%v = add <2 x i32> undef, undef'), 4, 'is a vector'],
      [shader('%v = add i24 1, 1'), 4, 'no type i24'],
      [shader('%v = alloca [2 x [2 x i32]]'), 4, 'several dimensions'],
      [shader('%s = call float @dx.op.unary.f32(i32 13, float 1.0) willreturn'), 4, "no attribute 'willreturn'"],
      [shader('call void @main()'), 4, 'no recursion'],
      [
        shader('br i1 undef, label %a, label %b\na:\nbr label %b\nb:\nbr i1 undef, label %a, label %c\nc:'),
        7,
        'several entries',
      ],
      [shader(handle(1, 2)), 4, 'no SRV with the id 1'],
      [shader(handle(0, 5)), 4, 'outside the resource at t2'],
      [
        shader(`${handle(0, 2)}\n%n = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %h, i8 1)`),
        5,
        'read-only',
      ],
      [shader('', { resources: '!4, !5' }), 3, 't2 and t4 overlap'],
      [shader('', { threads: 2048 }), 3, 'group size'],
    ].map(([source, line, words]) => ({ source: String(source), line, words: String(words) })),
  )('says "$words" at line $line', ({ source, line, words }) => {
    const problems = validateDxil(parseIr(source)).map(({ message, at }) => [at?.origin.span?.line, message]);
    expect(problems).toEqual([[line, expect.stringContaining(words)]]);
  });
});

it('shows DXIL under its signatures and bindings, with its container', async () => {
  const { engine } = await openSession(decodeText(shaderFile('point_lights.ps.ll').bytes), { target: 'dxil' });
  const { lines, container } = available(engine.assembly('main'));
  const text = lines.map((line) => line.text).join('\n');
  expect(text).toMatch(/NORMAL +0 +2 +xyz +xyz +f32 +linear/);
  expect(text).toMatch(/t0 +1 +SRV +0 +StructuredBuffer +32 bytes/);
  expect(verifyModule(readContainer(container!))).toEqual([]);
});
