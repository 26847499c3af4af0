import { describe, expect, test } from 'vitest';
import { launchOf, runIr } from '../../testing/ir/behaviour.ts';
import { parseFunction, parseIr } from '../../testing/ir/text.ts';
import type { Launch } from '../launch/launch.ts';
import { TraceCursor } from '../launch/trace-cursor.ts';
import { TraceRecorder } from '../launch/trace.ts';
import { interpret } from './interpret.ts';
import { seededLaunch } from './seeded-launch.ts';

/** The body has `%id`, and leaves its lane's result in `%r`. It starts on line 4. */
function kernel(body: string, rest = ''): string {
  return `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry: %id = call i32 @llvm.amdgcn.workitem.id.x()
${body.trim()}
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %r, ptr addrspace(1) %slot
  ret void
}
${rest}`;
}

function launchFor(lanes: number, more: Partial<Launch> = {}): Partial<Launch> {
  return { workgroupSize: [lanes, 1, 1], args: [{ type: 'i32', buffer: Array(lanes).fill(0) }], ...more };
}

const results = (body: string, lanes = 4, rest = '', more: Partial<Launch> = {}) =>
  runIr(kernel(body, rest), launchFor(lanes, more))[0];

const ACTIVE = `define i32 @active() {
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %low = trunc i64 %mask to i32
  ret i32 %low
}`;

describe('reconvergence', () => {
  test('lanes part at a branch and meet at its join', () => {
    const body = `
      %odd = trunc i32 %id to i1
      br i1 %odd, label %then, label %join
    join:
      %inner = phi i32 [ %a, %then ], [ 0, %entry ]
      %all = call i32 @active()
      %high = shl i32 %inner, 4
      %r = or i32 %high, %all
      br label %end
    then:
      %a = call i32 @active()
      br label %join
    end:`;
    expect(results(body, 4, ACTIVE)).toEqual([0x0f, 0xaf, 0x0f, 0xaf]);
  });

  test('a lane that continues a loop early waits for the others at the header', () => {
    const body = `
      %odd = trunc i32 %id to i1
      br label %head
    head:
      %i = phi i32 [ 0, %entry ], [ %next, %test ], [ %next, %slow ]
      %r = call i32 @active()
      %next = add i32 %i, 1
      %done = icmp eq i32 %i, %id
      br i1 %done, label %end, label %test
    test:
      br i1 %odd, label %head, label %slow
    slow:
      br label %head
    end:`;
    expect(results(body, 4, ACTIVE)).toEqual([0b1111, 0b1110, 0b1100, 0b1000]);
  });

  test('lanes meet again after an irreducible cycle', () => {
    const body = `
      %odd = trunc i32 %id to i1
      br i1 %odd, label %a, label %b
    a:
      %x = phi i32 [ %id, %entry ], [ %y1, %b ]
      %x1 = sub i32 %x, 1
      br label %b
    b:
      %y1 = phi i32 [ %id, %entry ], [ %x1, %a ]
      %more = icmp sgt i32 %y1, 0
      br i1 %more, label %a, label %end
    end:
      %r = call i32 @active()`;
    expect(results(body, 4, ACTIVE)).toEqual([15, 15, 15, 15]);
  });

  test('phis take their values at once', () => {
    const body = `
      br label %loop
    loop:
      %r = phi i32 [ 1, %entry ], [ %b, %loop ]
      %b = phi i32 [ 2, %entry ], [ %r, %loop ]
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %next = add i32 %i, 1
      %more = icmp ult i32 %i, %id
      br i1 %more, label %loop, label %end
    end:`;
    expect(results(body)).toEqual([1, 2, 1, 2]);
  });

  test('lanes may call different functions, and functions may recurse', () => {
    const body = `
      %odd = trunc i32 %id to i1
      %f = select i1 %odd, ptr @sum, ptr @negate
      %r = call i32 %f(i32 %id)`;
    const rest = `
      define i32 @negate(i32 %n) { %r = sub i32 0, %n  ret i32 %r }
      define i32 @sum(i32 %n) {
        %zero = icmp eq i32 %n, 0
        br i1 %zero, label %base, label %step
      base: ret i32 0
      step: %m = sub i32 %n, 1  %s = call i32 @sum(i32 %m)  %r = add i32 %s, %n  ret i32 %r
      }`;
    expect(results(body, 6, rest)).toEqual([0, 1, -2, 6, -4, 15]);
  });
});

describe('memory', () => {
  const LDS = '@lds = internal addrspace(3) global [128 x i32] undef';

  test('a barrier orders LDS between waves, also through flat pointers', () => {
    const body = `
      %mine = getelementptr i32, ptr addrspace(3) @lds, i32 %id
      store i32 %id, ptr addrspace(3) %mine
      call void @llvm.amdgcn.s.barrier()
      %other = sub i32 69, %id
      %theirs = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i32 %other
      %r = load i32, ptr %theirs`;
    expect(results(body, 70, LDS, { waveSize: 32 })).toEqual(Array.from({ length: 70 }, (_, id) => 69 - id));
  });

  test('a wave may spin until another sets a flag', () => {
    const body = `
      %first = icmp ult i32 %id, 32
      br i1 %first, label %wait, label %set
    wait:
      %seen = load atomic i32, ptr addrspace(1) @flag acquire, align 4
      %unset = icmp eq i32 %seen, 0
      br i1 %unset, label %wait, label %end
    set:
      store atomic i32 9, ptr addrspace(1) @flag release, align 4
      br label %end
    end:
      %r = load i32, ptr addrspace(1) @flag`;
    expect(results(body, 33, '@flag = addrspace(1) global i32 0', { waveSize: 32 })).toEqual(Array(33).fill(9));
  });

  test('atomics take effect in lane order', () => {
    const rest = '@count = addrspace(1) global i32 1';
    expect(results('%r = atomicrmw uinc_wrap ptr addrspace(1) @count, i32 2 monotonic', 4, rest)).toEqual([1, 2, 0, 1]);
  });

  test('a buffer access beyond its descriptor reads zero', () => {
    const body = `
      %rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) @data, i16 0, i64 8, i32 0)
      %offset = shl i32 %id, 2
      %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %rsrc, i32 %offset, i32 0, i32 0)`;
    expect(results(body, 4, '@data = addrspace(1) constant [3 x i32] [i32 5, i32 6, i32 7]')).toEqual([5, 6, 0, 0]);
  });

  test('a gather reads only its enabled elements', () => {
    const body = `
      %indices = insertelement <2 x i32> <i32 0, i32 99>, i32 %id, i32 0
      %pointers = getelementptr i32, ptr addrspace(1) @data, <2 x i32> %indices
      %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %pointers, <2 x i1> <i1 true, i1 false>, <2 x i32> <i32 0, i32 100>)
      %r = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)`;
    expect(results(body, 2, '@data = addrspace(1) constant [2 x i32] [i32 5, i32 6]')).toEqual([105, 106]);
  });

  test('the dispatch packet, the arguments and the hidden arguments are in memory', () => {
    const body = `
      %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
      %sizeAt = getelementptr i8, ptr addrspace(4) %packet, i32 12
      %size = load i32, ptr addrspace(4) %sizeAt
      %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
      %groups = load i32, ptr addrspace(4) %hidden
      %segment = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
      %first = load ptr addrspace(1), ptr addrspace(4) %segment
      %same = icmp eq ptr addrspace(1) %first, %out
      %sum = add i32 %size, %groups
      %r = select i1 %same, i32 %sum, i32 -1`;
    expect(results(body, 2, '', { workgroups: [5, 1, 1] })).toEqual([15, 15]);
  });
});

describe('lanes', () => {
  test.each([
    ['%r = call i32 @llvm.amdgcn.readlane.i32(i32 %id, i32 2)', [2, 2, 2, 2]],
    ['%r = call i32 @llvm.amdgcn.mbcnt.lo(i32 5, i32 10)', [10, 11, 11, 12]],
    ['%r = call i32 @llvm.amdgcn.ds.swizzle(i32 %id, i32 1055)', [1, 0, 3, 2]],
    ['%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %id, i32 273, i32 15, i32 15, i1 false)', [-1, 0, 1, 2]],
    ['%a = shl i32 %id, 3  %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %a, i32 %id)', [0, 2, 0, 0]],
    ['%r = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %id, i32 0)', [3, 3, 3, 3]],
  ])('%s', (body, expected) => expect(results(body)).toEqual(expected));
});

test('float intrinsics read their mode from metadata', () => {
  const add = (mode: string) => `
    %sum = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float 0x3F10000000000000, metadata !"${mode}", metadata !"fpexcept.strict")
    %half = call half @llvm.fptrunc.round.f16.f32(float %sum, metadata !"round.upward")
    %bits = bitcast half %half to i16
    %r = zext i16 %bits to i32`;
  expect(results(add('round.tonearest'), 1)).toEqual([0x3c01]);
  expect(() => results(add('round.downward'), 1)).toThrow('in this mode');
});

describe('poison and undef', () => {
  test('reach the results', () => {
    expect(results('%r = add nsw i32 %id, 2147483646')).toEqual([2147483646, 2147483647, 'poison', 'poison']);
    expect(results('%p = alloca i32, addrspace(5)  %r = load i32, ptr addrspace(5) %p', 1)).toEqual(['undef']);
  });

  test('undefined bits can be masked away', () => {
    const body = `
      %p = alloca i32, addrspace(5)
      store i8 7, ptr addrspace(5) %p
      %word = load i32, ptr addrspace(5) %p
      %sum = add i32 %word, %id
      %r = and i32 %sum, 255`;
    expect(results(body, 2)).toEqual([7, 8]);
  });
});

describe('errors name the instruction and the lane', () => {
  const BRANCH = 'br i1 %c, label %a, label %b\na:\n';
  test.each([
    ['%d = sub i32 %id, 2\n%r = udiv i32 1, %d', 'division by zero', 5, 2],
    [
      '%p = getelementptr i64, ptr addrspace(1) %out, i32 %id\n%r = load i32, ptr addrspace(1) %p',
      'offset 16 of argument 0',
      5,
      2,
    ],
    [
      '%p = getelementptr i8, ptr addrspace(1) %out, i32 %id\n%r = load i32, ptr addrspace(1) %p, align 4',
      'not aligned',
      5,
      1,
    ],
    [`%c = trunc nuw i32 %id to i1\n${BRANCH}br label %b\nb: %r = add i32 0, 0`, 'branch condition is poison', 5, 2],
    [`%c = icmp eq i32 %id, 3\n${BRANCH}unreachable\nb: %r = add i32 0, 0`, 'unreachable', 7, 3],
    [`%c = icmp eq i32 %id, 3\n${BRANCH}br label %a\nb: %r = add i32 0, 0`, 'budget of 1000 steps', 7, 3],
    [
      `%c = icmp ne i32 %id, 1\n${BRANCH}call void @llvm.amdgcn.s.barrier()\nbr label %b\nb: %r = add i32 0, 0`,
      'divergent barrier',
      7,
      1,
    ],
  ])('%#: %s', (body, message, line, lane) => {
    expect(() => results(body, 4, '', { stepBudget: 1000 })).toThrow(
      expect.objectContaining({
        message: expect.stringContaining(message),
        span: expect.objectContaining({ line }),
        lane: { workgroup: 0, wave: 0, lane },
      }),
    );
  });

  test('what is not modelled is refused only if it is reached', () => {
    const body = (condition: string) =>
      `br i1 ${condition}, label %a, label %b\na: call void @f()\nbr label %b\nb: %r = add i32 %id, 0`;
    expect(results(body('false'), 1, 'declare void @f()')).toEqual([0]);
    expect(() => results(body('true'), 1, 'declare void @f()')).toThrow('@f has no body to run');
  });

  test.each<[Partial<Launch>, string]>([
    [{ kernel: 'other' }, "the launch's kernel @other is not defined; the module has @k"],
    [{ args: [] }, '@k takes 1 argument, but the launch gives 0'],
    [{ args: [{ type: 'i32', value: 1 }] }, 'takes 8 bytes, but the launch gives 4'],
  ])('a launch that does not fit: %j', (more, message) => {
    expect(() => results('%r = add i32 0, 0', 1, '', more)).toThrow(message);
  });
});

describe('plain functions and seeded launches', () => {
  test('a plain function returns a value for each lane', () => {
    const text =
      'define i8 @f(i8 %x) { %p = alloca i8  store i8 %x, ptr %p  %y = load i8, ptr %p  %r = mul i8 %y, 3  ret i8 %r }';
    const args = [{ type: 'i8', value: [1, 100], perLane: true }] as const;
    expect(runIr(text, { workgroupSize: [2, 1, 1], args })).toEqual({ return: [3, 44] });
  });

  test('buffers get the type that is accessed, and grow until the kernel stays in bounds', () => {
    const fn = parseFunction(`define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %index = mul i32 %id, %n
      %slot = getelementptr float, ptr addrspace(1) %out, i32 %index
      store float 1.0, ptr addrspace(1) %slot
      ret void
    }`);
    const launch = seededLaunch(fn);
    expect(launch.args[0]).toMatchObject({ type: 'f32' });
    expect(interpret(fn.module, launch).steps).toBe(5);
    expect(seededLaunch(fn)).toEqual(launch);
  });
});

test('a trace can be stepped forwards and backwards', () => {
  const body = `
    %odd = trunc i32 %id to i1
    br i1 %odd, label %then, label %join
  then:
    br label %join
  join:
    %r = phi i32 [ 7, %then ], [ 9, %entry ]`;
  const trace = new TraceRecorder();
  interpret(parseIr(kernel(body)), launchOf(launchFor(2)), { trace });
  expect(trace.steps.map(({ block, active }) => `${block} ${active}`).slice(2, 5)).toEqual([
    'entry 3',
    'then 2',
    'join 3',
  ]);
  expect(trace.steps[3].waiting).toEqual([{ block: 'join', lanes: 1n }]);

  const cursor = new TraceCursor(trace);
  const state = () => [cursor.registers.get('%r')?.values.slice(0, 2), cursor.memory.get('argument 0')?.get(4)?.value];
  cursor.seek(Infinity);
  expect(state()).toEqual([[9n, 7n], 7]);
  cursor.seek(3);
  expect(state()).toEqual([undefined, 0]);
});
