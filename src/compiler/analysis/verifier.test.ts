import { expect, test } from 'vitest';
import { parseFunction } from '../../testing/ir/text.ts';
import { i64Constant } from '../ir/constants.ts';
import { parseModule } from '../text/parser.ts';
import { verifyFunction, verifyModule } from './verifier.ts';

/** The body's first line is line 2. */
function problems(body: string, rest = '') {
  const { module, diagnostics } = parseModule(`define void @f(i1 %c, i32 %n) {\n${body}\n}\n${rest}`);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return verifyModule(module).map(({ span, message }) => `${span?.line}: ${message}`);
}

test.each([
  ['%x = add float 1.0, 2.0', "'add' works on integers, not float; use 'fadd'"],
  ['%x = fcmp oeq i32 %n, 0', "'fcmp' works on floats, not i32"],
  ['%x = zext i32 %n to i16', "'zext' makes an integer wider, so it cannot go from i32 to i16"],
  ['%x = sitofp <2 x i32> undef to float', 'keeps the number of elements'],
  ['%x = bitcast i32 %n to double', 'cannot go from i32 to double'],
  ['%x = select i32 %n, i8 1, i8 2', 'the condition is i32, but i1 is expected'],
  ['%x = select i1 %c, i8 1, i16 2', 'the second value is i16, but i8 is expected'],
  ['%x = load i32, i32 %n', 'expected a pointer, but found i32'],
  ['%x = load i32, float* null', 'float* does not point to i32; bitcast it first'],
  ['store atomic i32 0, ptr null acquire, align 4', "a 'store' cannot be 'acquire'"],
  ['%x = atomicrmw fadd ptr null, i32 1 monotonic', "'atomicrmw fadd' works on floats, not i32"],
  ['%x = getelementptr { i8 }, ptr null, i64 0, i64 0', "a field's number is i64, but i32 is expected"],
  ['%x = insertelement <2 x i8> undef, i32 %n, i32 0', 'the new element is i32, but i8 is expected'],
  ['%x = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>', 'only elements 0 to 3'],
  ['%x = add i8 1, trunc (i4 1 to i8)', "'trunc' makes an integer narrower"],
  ['call void (i8, ...) null()', 'this call needs at least 1 arguments, not 0'],
  ['%x = call i32 @llvm.umin.i32(i32 %n)', 'must have the form Int (Int, Int), but is i32 (i32)'],
  ['%x = call i32 @llvm.sadd.with.overflow.i32(i32 %n, i32 %n)', 'must have the form { Int, Bool } (Int, Int)'],
  ['call void @llvm.memset.p0.i32(ptr null, i32 %n)', 'must have the form void (Ptr, i8, IntScalar, i1)'],
  ['%x = call i8 @llvm.vector.reduce.add.v2i32(<2 x i32> undef)', 'must have the form Element (IntVector)'],
  ['%x = call <2 x i32> @llvm.fptosi.sat.v2i32.f32(float 1.0)', 'must have the form Int (Float)'],
  ['%x = add i32 %x, 1', "'%x' is used in its own definition"],
  ['%x = add i32 %y, 1\n%y = add i32 1, 1', "'%y' is used before its definition on line 3"],
  ['ret i32 %n', 'this returns i32 from a function that returns void'],
  ['switch i32 %n, label %b [ i32 1, label %b i32 1, label %b ]\nb:', "case '1' is listed twice"],
  ['entry: br label %entry', "nothing may branch to the entry block '%entry'"],
])('refuses %j', (line, message) => {
  const found = problems(`${line}\nret void`);
  expect(found).toEqual([expect.stringContaining(message)]);
  expect(found[0]).toMatch(/^2: /);
});

const TRIANGLE = 'entry: br i1 %c, label %side, label %join\nside: %v = add i32 %n, 1 br label %join\njoin:';
const TWIN_EDGES = 'entry: br i1 %c, label %join, label %join\n\njoin:';

test.each([
  [TRIANGLE, '%x = phi i32 [ 0, %entry ], [ %v, %side ]', undefined],
  [TRIANGLE, '%x = phi i32 [ 0, %entry ]', "has no entry for '%side', which branches to '%join'"],
  [TRIANGLE, '%x = phi i32 [ 0, %entry ], [ 0, %join ]', "has an entry for '%join', which does not branch to '%join'"],
  [TRIANGLE, '%x = phi i32 [ %v, %entry ], [ %v, %side ]', "'%entry' can be reached without passing its definition"],
  [TRIANGLE, '%x = add i32 %v, 1', "'%v' does not dominate this use"],
  [TRIANGLE, 'fence acquire %x = phi i32 [ 0, %entry ], [ 0, %side ]', 'phis must come first'],
  [TWIN_EDGES, '%x = phi i32 [ 0, %entry ], [ 0, %entry ]', undefined],
  [TWIN_EDGES, '%x = phi i32 [ 0, %entry ]', "one entry for each edge from '%entry': 2, not 1"],
  [TWIN_EDGES, '%x = phi i32 [ 0, %entry ], [ 1, %entry ]', "different values for '%entry'"],
])('judges a join (%#)', (blocks, line, message) => {
  const expected = message ? [expect.stringMatching(new RegExp(`^4: .*${message}`))] : [];
  expect(problems(`${blocks} ${line}\nret void`)).toEqual(expected);
});

test('unreachable code may use anything', () => {
  expect(problems('ret void\ndead: %x = add i32 %x, %y\n%y = add i32 1, 1\nret void')).toEqual([]);
});

test('checks globals', () => {
  const rest = '@a = alias i8, ptr @b\n@b = alias i8, ptr @a\ndeclare amdgpu_kernel i32 @k()';
  expect(problems('ret void', rest)).toEqual(["4: '@a' is an alias of itself", "6: kernel '@k' must return void"]);
});

test('catches what only a faulty pass can do', () => {
  const after = (edit: (fn: ReturnType<typeof parseFunction>) => void) => {
    const fn = parseFunction('define i32 @f() { %x = add i32 1, 2 ret i32 %x }');
    edit(fn);
    return verifyFunction(fn).map(({ message }) => message);
  };
  expect(after((fn) => fn.entry.terminator.erase())).toEqual(["block '%0' has no terminator"]);
  expect(after((fn) => fn.entry.remove(fn.instructions()[0]))).toEqual([
    "this 'ret' uses '%x', which is not in the function",
  ]);
  expect(after((fn) => fn.instructions()[0].setOperand(1, i64Constant(2)))).toEqual([
    'the second operand is i64, but i32 is expected',
  ]);
});
