import { describe, expect, test } from 'vitest';
import { Reference } from '../../../engine/bisect/reference.ts';
import { launchOf, runIr } from '../../../testing/ir/behaviour.ts';
import { parseFunction, parseIr } from '../../../testing/ir/text.ts';
import type { Launch } from '../../launch/launch.ts';
import { interpret } from '../interpret.ts';
import { seededLaunch } from '../seeded-launch.ts';

/** The body has `%id`, and leaves its lane's result in `%r`. `G` stands for a global pointer. */
function kernel(body: string, rest = ''): string {
  return `target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(G %out, G %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ${body}
  %slot = getelementptr i32, G %out, i32 %id
  store i32 %r, G %slot
  ret void
}
${rest}`.replaceAll(/\bG\b/g, 'ptr addrspace(1)');
}

function launchFor(lanes = 1): Launch {
  const args = [Array(lanes).fill(0), [5, 6, 7, 8]].map((buffer) => ({ type: 'i32' as const, buffer }));
  return launchOf({ workgroupSize: [lanes, 1, 1], args });
}

const result = (body: string, rest?: string) => runIr(kernel(body, rest), launchFor())[0][0];
const doubts = (body: string, rest?: string, lanes?: number) => [
  ...(interpret(parseIr(kernel(body, rest)), launchFor(lanes)).doubts?.keys() ?? []),
];

describe('values', () => {
  test.each([
    ['inbounds', 4, 1],
    ['inbounds', 5, 'poison'],
    ['inbounds', -1, 'poison'],
    ['nusw', -1, 1],
    ['nuw', -1, 'poison'],
    ['', -1, 1],
  ])('a GEP %s by %d elements', (flags, index, expected) => {
    const body = `%p = getelementptr ${flags} i32, G %in, i32 ${index}\n%moved = icmp ne G %p, %in\n%r = zext i1 %moved to i32`;
    expect(result(body)).toBe(expected);
  });

  test.each([
    ['!range !{i32 0, i32 6}', 5],
    ['!range !{i32 0, i32 5}', 'poison'],
    ['!range !{i32 9, i32 6}', 5],
    ['!range !{i32 0, i32 2, i32 5, i32 7}', 5],
  ])('a load with %s', (metadata, expected) => expect(result(`%r = load i32, G %in, ${metadata}`)).toBe(expected));

  const sinks = (type: string, attributes: string) =>
    `define i32 @f(${type} ${attributes} %x) {\n%same = ${type === 'float' ? 'fcmp true' : 'icmp eq'} ${type} %x, %x\n%r = zext i1 %same to i32\nret i32 %r\n}`;

  test.each([
    ['i32', 'range(i32 -2, 3)', '-2', '3'],
    ['G', 'nonnull', '%in', 'null'],
    ['G', 'align 8', '%in', '%odd'],
    ['float', 'nofpclass(nan nzero)', '0.0', '-0.0'],
  ])('%s %s makes poison, which noundef forbids', (type, attribute, good, bad) => {
    const call = (value: string, own = '') =>
      `%odd = getelementptr i32, G %in, i32 1\n%r = call i32 @f(${type} ${own} ${value})`;
    expect(result(call(good), sinks(type, `noundef ${attribute}`))).toBe(1);
    expect(result(call(bad), sinks(type, attribute))).toBe('poison');
    expect(result(call(bad, attribute), sinks(type, ''))).toBe('poison');
    expect(() => result(call(bad), sinks(type, `noundef ${attribute}`))).toThrow('argument 0 of @f breaks its promise');
  });

  test('dereferenceable bytes must exist', () => {
    expect(result('%r = call i32 @f(G %in)', sinks('G', 'dereferenceable(16)'))).toBe(1);
    expect(result('%r = call i32 @f(G null)', sinks('G', 'dereferenceable_or_null(16)'))).toBe(1);
    expect(() => result('%r = call i32 @f(G %in)', sinks('G', 'dereferenceable(20)'))).toThrow('dereferenceable(20)');
  });

  test('results are held to both the function and the call', () => {
    const f = (attributes: string) => `define ${attributes} i32 @f(i32 %x) {\nret i32 %x\n}`;
    expect(result('%r = call range(i32 0, 2) i32 @f(i32 2)', f(''))).toBe('poison');
    expect(() => result('%r = call i32 @f(i32 undef)', f('noundef'))).toThrow('the value returned is undef');
  });

  test('an assumption holds its bundles', () => {
    const body = (align: number) =>
      `%p = getelementptr i32, G %in, i32 1\ncall void @llvm.assume(i1 true) ["align"(G %p, i64 ${align})]\n%r = add i32 0, 0`;
    expect(result(body(4))).toBe(0);
    expect(() => result(body(8))).toThrow('the assumption is false');
  });

  test('made-up arguments lie in their range', () => {
    const [argument] = seededLaunch(
      parseFunction('define amdgpu_kernel void @k(i32 range(i32 100, 101) %n) {\nret void\n}'),
    ).args;
    expect(argument).toMatchObject({ value: 100 });
  });
});

const OVERWRITES = (attributes: string, reload = '%r = load i32, G %a') => `define i32 @f(G ${attributes} %a, G %b) {
  store i32 1, G %a
  store i32 2, G %b
  ${reload}
  ret i32 %r
}`;
const SCOPES = '!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}';
const TYPES = `!0 = !{!"root"}\n!1 = !{!"char", !0, i64 0}\n!2 = !{!"int", !1, i64 0}\n!3 = !{!"float", !1, i64 0}
  !4 = !{!1, !1, i64 0}\n!5 = !{!2, !2, i64 0}\n!6 = !{!3, !3, i64 0}`;
const NEXT = '%next = getelementptr i32, G %in, i32 1\n';

describe('memory', () => {
  test.each([
    ['aliasing', '%r = call i32 @f(G %in, G X)', '%in', '%next', OVERWRITES('noalias')],
    ['aliasing', 'store i32 1, G X, !alias.scope !2\n%r = load i32, G %in, !noalias !2', '%in', '%next', SCOPES],
    ['types', 'store i32 1, G %in, !tbaa !5\n%r = load i32, G %in, !tbaa X', '!6', '!4', TYPES],
    ['invariance', '%r = load i32, G %in, !invariant.load !{}\nstore i32 1, G X', '%in', '%next', ''],
    ['invariance', 'store i32 1, G X\n%r = load i32, G %in, !amdgpu.noclobber !{}', '%in', '%next', ''],
    [
      'effects',
      '%r = call i32 @X(G %in)',
      'f',
      'g',
      ['f(G %p) memory(read)', 'g(G %p) memory(argmem: write)']
        .map((head) => `define i32 @${head} {\nstore i32 1, G %p\nret i32 0\n}`)
        .join('\n'),
    ],
    [
      'lifetime',
      '%s = alloca i32, addrspace(5)\ncall void @llvm.lifetime.X.p5(ptr addrspace(5) %s)\nstore i32 1, ptr addrspace(5) %s\n%r = add i32 0, 0',
      'end',
      'start',
      '',
    ],
    ['uniformity', '%p = getelementptr i32, G %in, i32 X, !amdgpu.uniform !{}\n%r = load i32, G %p', '%id', '1', ''],
  ])('%s: %s', (kind, body, bad, good, rest) => {
    expect(doubts(NEXT + body.replace('X', bad), rest, 2)).toEqual([kind]);
    expect(doubts(NEXT + body.replace('X', good), rest, 2)).toEqual([]);
  });

  const BOTH = 'store i32 1, G %a\nstore i32 2, G %b\nret G %a';
  test.each([
    ['capture', 'captures(none)', '', 'store G %a, G %b\nret G %b'],
    ['capture', 'nocapture', 'captures(ret: address, provenance)', BOTH],
    ['capture', 'captures(address)', 'captures(address, read_provenance)', BOTH],
    ['returned', 'returned', '', 'ret G %b'],
    ['initialization', 'initializes((0, 8))', 'initializes((0, 4))', BOTH],
    ['initialization', 'initializes((0, 4))', '', `%old = load i32, G %a\n${BOTH}`],
  ])('%s: an argument that is %s, on the function or the call', (kind, bad, good, body) => {
    const found = (ofFunction: string, ofCall: string) =>
      doubts(
        `%s = getelementptr i32, G %in, i32 2\n%p = call G @f(G ${ofCall} %in, G %s)\n%r = add i32 0, 0`,
        `define G @f(G ${ofFunction} %a, G %b) {\n${body}\n}`,
      );
    expect([found(bad, ''), found('', bad), found(good, good)]).toEqual([[kind], [kind], []]);
  });

  test.each([
    ['effects', 'call i32 @f(i1 false) X', 'memory(none)', 'memory(read)', ''],
    ['effects', 'call i32 @f(i1 false)', 'nosync', '', 'X'],
    ['call', 'call i32 @f(i1 true)', 'norecurse', '', 'X'],
    ['call', 'call i32 @f(i1 false), !callees !{ptr X}', '@k', '@f', ''],
  ])('%s: %s with %s', (kind, call, bad, good, attribute) => {
    const f = `@v = addrspace(1) global i32 1
      define i32 @f(i1 %again) ${attribute} {
        %v = load atomic i32, G @v acquire, align 4
        br i1 %again, label %more, label %end
      more:
        %w = call i32 @f(i1 false)
        br label %end
      end:
        ret i32 %v
      }`;
    const found = (word: string) => doubts(`%r = ${call.replace('X', word)}`, f.replace('X', word));
    expect([found(bad), found(good)]).toEqual([[kind], []]);
  });

  test('!tbaa keeps the fields of a struct apart, but not from their own type', () => {
    const struct = `${TYPES}\n!7 = !{!"pair", !2, i64 0, !2, i64 4}\n!8 = !{!7, !2, i64 0}\n!9 = !{!7, !2, i64 4}`;
    const readAs = (tag: string) => doubts(`store i32 1, G %in, !tbaa !9\n%r = load i32, G %in, !tbaa ${tag}`, struct);
    expect(['!8', '!6', '!9', '!5', '!4'].map(readAs)).toEqual([['types'], ['types'], [], [], []]);
  });

  test('a large object is watched too', () => {
    const body = 'store i32 1, G @big, !tbaa !5\n%r = load i32, G @big, !tbaa !6';
    expect(doubts(body, `@big = internal addrspace(1) global [300000 x i32] poison\n${TYPES}`)).toEqual(['types']);
  });

  test('a readonly argument is not written through', () => {
    expect(doubts('%r = call i32 @f(G %in, G %out)', OVERWRITES('readonly'))).toEqual(['argument']);
  });

  test('a function that gives up a launch value does not use it', () => {
    const f = 'define i32 @f() "amdgpu-no-workitem-id-y" {\n%y = call i32 @llvm.amdgcn.workitem.id.y()\nret i32 %y\n}';
    expect(doubts('%r = call i32 @f()', f)).toEqual(['launch-value']);
  });
});

describe('marks', () => {
  const judge = (before: string, after: string, launch = launchFor()) =>
    new Reference(() => parseIr(before), launch).judge((same) => interpret(parseIr(after), same));
  const call = (second: string) => `${NEXT}%r = call i32 @f(G %in, G ${second})`;
  const forwarded = OVERWRITES('noalias', '%r = add i32 1, 0');

  test('a pass that relies on a broken promise is not blamed', () => {
    const { mark, reason } = judge(kernel(call('%in'), OVERWRITES('noalias')), kernel(call('%in'), forwarded));
    expect([mark, reason]).toEqual(['unknown', expect.stringContaining('the input breaks a promise')]);
    expect(judge(kernel(call('%in'), OVERWRITES('')), kernel(call('%in'), forwarded)).mark).toBe('differs');
    expect(judge(kernel(call('%next'), OVERWRITES('noalias')), kernel(call('%next'), forwarded)).mark).toBe('same');
  });

  test('a pass that runs a speculatable function early is not blamed for its fault', () => {
    const f = 'define i32 @f(i32 %x) speculatable {\n%q = udiv i32 1, %x\nret i32 %q\n}';
    const [late, early] = ['', '%q = call i32 @f(i32 0)\n'].map((call) => kernel(`${call}%r = add i32 0, 0`, f));
    expect(judge(late, early)).toMatchObject({ mark: 'unknown', reason: expect.stringContaining('speculatable') });
  });

  test('a pass that adds a false promise is not cleared', () => {
    expect(judge(kernel(call('%in'), OVERWRITES('')), kernel(call('%in'), OVERWRITES('noalias'))).mark).toBe('unknown');
    expect(judge(kernel('%r = load i32, G %in'), kernel('%r = load i32, G %in, !range !{i32 0, i32 2}')).mark).toBe(
      'differs',
    );
  });

  test('a pointer that steps out of its object still runs, but no pass may promise that it does not', () => {
    const steps = (flags: string, value: number) =>
      kernel(`%before = getelementptr ${flags} i32, G %in, i32 -1
        %isLower = icmp ult G %before, %in
        br i1 %isLower, label %end, label %end
      end:
        %r = add i32 ${value}, 0`);
    expect(runIr(steps('inbounds', 1), launchFor())[0]).toEqual([1]);
    expect(judge(steps('inbounds', 1), steps('inbounds', 2)).mark).toBe('unknown');
    expect(judge(steps('', 1), steps('inbounds', 1)).mark).toBe('differs');
  });

  test('a pass that weakens the fences round a barrier is not cleared', () => {
    const exchange = (scope: string) =>
      kernel(
        `%own = getelementptr i32, ptr addrspace(3) @lds, i32 %id
        store i32 %id, ptr addrspace(3) %own
        fence syncscope("${scope}") release
        call void @llvm.amdgcn.s.barrier()
        fence syncscope("${scope}") acquire
        %other = xor i32 %id, 64
        %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %other
        %r = load i32, ptr addrspace(3) %theirs`,
        '@lds = internal addrspace(3) global [128 x i32] poison',
      );
    expect(judge(exchange('workgroup'), exchange('agent'), launchFor(128)).mark).toBe('same');
    expect(judge(exchange('workgroup'), exchange('wavefront'), launchFor(128)).reason).toContain(
      'no release and acquire',
    );
  });
});

test('lanes that leave a loop in different trips do not meet under its token', () => {
  const ballotAfterLoop = (token: string) =>
    kernel(`%outer = call token @llvm.experimental.convergence.anchor()
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %trip = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %outer) ]
      %next = add i32 %i, 2
      %again = icmp ule i32 %next, %id
      br i1 %again, label %loop, label %exit
    exit:
      %mask = call i64 @llvm.amdgcn.ballot.i64(i1 true) [ "convergencectrl"(token ${token}) ]
      %r = trunc i64 %mask to i32`);
  expect(runIr(ballotAfterLoop('%outer'), launchFor(4))[0]).toEqual([15, 15, 15, 15]);
  expect(runIr(ballotAfterLoop('%trip'), launchFor(4))[0]).toEqual([3, 3, 12, 12]);
});
