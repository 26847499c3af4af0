import { describe, expect, it } from 'vitest';
import { runIr } from '../../../../../testing/ir/behaviour.ts';
import { compileToDxil, computeShader, runAsDxil, runLowered } from '../../../../../testing/shaders/dxil.ts';
import { bindingOf, readShader, UNBOUNDED } from '../../shader.ts';
import smooth from '../../../../../ui/examples/sources/smooth.ll?raw';

const counting = (length: number): number[] => Array.from({ length }, (_, at) => at);
const words = (buffer: number[]) => ({ type: 'u32' as const, buffer });

function bind(type: string, register: number, count = 1, index = '0'): string {
  return `call ${type} @llvm.dx.resource.handlefrombinding(i32 0, i32 ${register}, i32 ${count}, i32 ${index}, i1 false, ptr null)`;
}

const RUNS: Record<string, typeof runAsDxil> = {
  'as it is': (text, resources) => runIr(text, { resources }),
  'at O0': (text, resources) => runAsDxil(text, resources, 0),
  'at O2': runAsDxil,
};

it.each(Object.keys(RUNS))('runs a shader with a cbuffer, vectors and group-shared memory %s', (way) => {
  const [tint, gains] = [
    [1, 2, 3, 4],
    [0.5, -2],
  ];
  const colours = counting(32);
  const { u0 } = RUNS[way](smooth, {
    b0: { type: 'f32', buffer: [...tint, gains[0], 9, 9, 9, gains[1]] },
    t0: { type: 'f32', buffer: colours },
    u0: { type: 'f32', buffer: colours.map(() => 0) },
  });
  const expected = counting(8).flatMap((at) => {
    const sum = tint.map(
      (scale, lane) => (colours[at * 4 + lane] + colours[(at ^ 1) * 4 + lane]) * scale * gains[at >> 2],
    );
    return sum.map((value) => expect.closeTo(value / Math.hypot(...sum), 5));
  });
  expect(u0).toEqual(expected);
});

describe('constant buffers', () => {
  /** Each word of the buffer holds its own number, and `%i` is 1. */
  function read(contents: string, member: string, address: string): unknown {
    const handle = `target("dx.CBuffer", ${contents})`;
    const globals = `@cb = global ${handle} poison
      @first = external addrspace(2) global i32
      @member = external addrspace(2) global ${member}
      !hlsl.cbs = !{!0}
      !0 = !{ptr @cb, ptr addrspace(2) @first, ptr addrspace(2) @member}`;
    const body = `%cb = ${bind(handle, 0)}
      store ${handle} %cb, ptr @cb
      %i = load i32, ptr %data
      %at = getelementptr ${address.replace('BASE', 'ptr addrspace(2) @member')}
      %value = load i32, ptr addrspace(2) %at
      store i32 %value, ptr %data`;
    const [text, resources] = [computeShader({ globals, body }), { b0: words(counting(40)), u0: words([1]) }];
    const { u0 } = runAsDxil(text, resources);
    expect(runIr(text, { resources }).u0).toEqual(u0);
    return u0[0];
  }
  const inner = 'target("dx.Layout", { i32, <3 x i32>, i32 }, 20, 0, 4, 16)';

  it.each([
    ['an element starts a row', '[3 x i32]', 'i32, BASE, i32 %i', 8],
    ['so does one of a nested array', '[2 x [2 x i32]]', 'i8, BASE, i32 12', 16],
    ['a vector keeps its lanes together', '[2 x <2 x i32>]', '[2 x <2 x i32>], BASE, i32 0, i32 %i, i32 1', 9],
    ['a lane may be chosen by a variable', '[2 x <3 x i32>]', '[2 x <3 x i32>], BASE, i32 0, i32 1, i32 %i', 9],
    ['a struct has its own offsets', `[2 x ${inner}]`, '{ i32, <3 x i32>, i32 }, BASE, i32 %i, i32 1, i32 2', 15],
  ])("in LLVM 21's layout, %s", (_, member, address, word) => {
    expect(read(`target("dx.Layout", <{ i32, ${member} }>, 160, 0, 16)`, member, address)).toBe(word);
  });

  it("counts LLVM 22's padding", () => {
    const element = '<{ i32, target("dx.Padding", 12) }>';
    const member = `<{ [2 x ${element}], i32 }>`;
    expect(read(`<{ i32, target("dx.Padding", 12), ${member} }>`, member, `${element}, BASE, i32 %i`)).toBe(8);
  });
});

describe('buffers', () => {
  it('changes one component of a typed element', () => {
    const type = 'target("dx.TypedBuffer", <4 x i32>, 1, 0, 0)';
    const body = `%buffer = ${bind(type, 1)}
      %lane = load i32, ptr %data
      %element = call ptr @llvm.dx.resource.getpointer(${type} %buffer, i32 1)
      %at = getelementptr i32, ptr %element, i32 %lane
      store i32 99, ptr %at`;
    const { u1 } = runAsDxil(computeShader({ body }), { u0: words([2]), u1: { ...words(counting(8)), channels: 4 } });
    expect(u1).toEqual([0, 1, 2, 3, 4, 5, 99, 7]);
  });

  it.each([0, 2, 3, 6])('moves 64-bit vectors in shader model 6.%i', (minor) => {
    const body = `%v = load <3 x i64>, ptr %data
      %sum = add <3 x i64> %v, <i64 4294967295, i64 1, i64 4294967296>
      store <3 x i64> %sum, ptr %data`;
    expect(runLowered({ body, minor }, [1, 0, 2, 3, 4, 5])).toEqual([0, 1, 3, 3, 4, 6]);
  });
});

describe('handles', () => {
  const type = 'target("dx.RawBuffer", i32, 1, 0)';
  const pointer = (handle: string, index = 0): string =>
    `call ptr @llvm.dx.resource.getpointer(${type} ${handle}, i32 ${index})`;
  const start = `%one = ${bind(type, 1)}
    %two = ${bind(type, 2, 2, '0')}
    %three = ${bind(type, 2, 2, '1')}
    %id = call i32 @llvm.dx.thread.id(i32 0)
    %is.first = icmp eq i32 %id, 0
    %is.last = icmp eq i32 %id, 2
    %mark = add i32 %id, 10`;

  it.each([
    [
      'a choice of handles',
      `%other = select i1 %is.last, ${type} %three, ${type} %two
      %chosen = select i1 %is.first, ${type} %one, ${type} %other
      %at = ${pointer('%chosen')}`,
    ],
    [
      'a choice of pointers',
      `%p = ${pointer('%one')}\n %q = ${pointer('%two')}\n %r = ${pointer('%three')}
      %other = select i1 %is.last, ptr %r, ptr %q
      %at = select i1 %is.first, ptr %p, ptr %other`,
    ],
    [
      'a variable that is assigned on some paths',
      `store ${type} %one, ptr @held
      br i1 %is.first, label %join, label %assign
    assign:
      %other = select i1 %is.last, ${type} %three, ${type} %two
      store ${type} %other, ptr @held
      br label %join
    join:
      %chosen = load ${type}, ptr @held
      %at = ${pointer('%chosen')}`,
    ],
    [
      'a local array with a variable index',
      `%all = alloca [3 x ${type}]
      store ${type} %one, ptr %all
      %second = getelementptr ${type}, ptr %all, i32 1
      store ${type} %two, ptr %second
      %third = getelementptr ${type}, ptr %all, i32 2
      store ${type} %three, ptr %third
      %slot = getelementptr ${type}, ptr %all, i32 %id
      %chosen = load ${type}, ptr %slot
      %at = ${pointer('%chosen')}`,
    ],
  ])('reaches the right buffer through %s', (_, code) => {
    const globals = `@held = internal global ${type} poison`;
    const text = computeShader({ globals, body: `${start}\n${code}\n store i32 %mark, ptr %at`, threads: 3 });
    const results = runAsDxil(text, { u1: words([0]), u2: words([0]), u3: words([0]) });
    expect([results.u1, results.u2, results.u3]).toEqual([[10], [11], [12]]);
  });

  it('gives implicit bindings the first gaps that fit, among the resources that are used', () => {
    const implicit = (order: number, count: number): string =>
      `call ${type} @llvm.dx.resource.handlefromimplicitbinding(i32 ${order}, i32 0, i32 ${count}, i32 0, i1 false, ptr null)`;
    const handles = [bind(type, 2), bind(type, 5), implicit(7, 1), implicit(5, -1), implicit(6, 2)];
    const body = handles.map(
      (call, at) => `%h${at} = ${call}\n %p${at} = ${pointer(`%h${at}`)}\n store i32 0, ptr %p${at}`,
    );
    const { resources } = readShader(compileToDxil(computeShader({ body: body.join('\n') })));
    expect(resources.map((each) => [bindingOf(each), each.count])).toEqual([
      ['u0', 2],
      ['u2', 1],
      ['u3', 1],
      ['u5', 1],
      ['u6', UNBOUNDED],
    ]);
  });

  it.each([
    [`%at = ${pointer('%one')}\n %old = atomicrmw add ptr %at, i32 1 seq_cst`, 'but not given to this atomicrmw'],
  ])('refuses what DXIL cannot say', (code, message) => {
    expect(() => compileToDxil(computeShader({ body: `${start}\n${code}` }), 0)).toThrow(message);
  });
});
