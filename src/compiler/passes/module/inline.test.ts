import { expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { transform } from '../../../testing/ir/text.ts';

function callerOf(callee: string, attributes = '') {
  return `
    define internal i32 @helper(i32 %x) ${attributes} {
      ${callee}
    }
    define i32 @main(i32 %a) {
    entry:
      %first = call i32 @helper(i32 %a)
      %second = call i32 @helper(i32 %first)
      ret i32 %second
    }`;
}

const TWO_RETURNS = `
  entry:
    %slot = alloca i32
    store i32 %x, ptr %slot
    %small = icmp ult i32 %x, 9
    br i1 %small, label %yes, label %no
  yes:
    ret i32 100
  no:
    %back = load i32, ptr %slot
    ret i32 %back`;

test('merges returns, moves allocas to the entry and removes the callee', () => {
  const { module, text } = transformChecked(callerOf(TWO_RETURNS), 'inline');
  expect(text).not.toContain('@helper');
  expect([...module.definitions()[0].entry.instructions].filter((inst) => inst.is('alloca'))).toHaveLength(2);
});

test.each([
  ['inline', 'noinline', 'it is noinline'],
  ['inline<threshold=0>', '', 'not below the threshold of 0'],
])('%s keeps a call: %s %s', (pipeline, attributes, why) => {
  const body = TWO_RETURNS.replace('%small =', '%p = mul i32 %x, %x\n %q = mul i32 %p, %p\n %small =');
  const { text, remarks } = transform(callerOf(body, attributes), pipeline);
  expect(text).toContain('call i32 @helper');
  expect(remarks[0].message).toContain(why);
});

test('always-inline takes only what is marked', () => {
  expect(transform(callerOf('ret i32 %x'), 'always-inline').text).toContain('@helper');
  expect(transformChecked(callerOf('ret i32 %x', 'alwaysinline'), 'always-inline').text).toContain('ret i32 %a');
});

test('leaves recursion alone', () => {
  const { remarks } = transform(callerOf('%r = call i32 @main(i32 %x)\n ret i32 %r', 'alwaysinline'), 'inline');
  expect(remarks.map(({ message }) => message.split(': ')[1])).toEqual(Array(3).fill('it is recursive'));
});

test.each(['ptr', 'i32*'])('a byval %s gets a copy', (pointer) => {
  const source = `
    define internal void @clobber(${pointer} byval(i32) %p) {
      store i32 0, ${pointer} %p
      ret void
    }
    define i32 @main(i32 %a) {
      %slot = alloca i32
      store i32 %a, ${pointer} %slot
      call void @clobber(${pointer} byval(i32) %slot)
      %kept = load i32, ${pointer} %slot
      ret i32 %kept
    }`;
  expect(transformChecked(source, 'inline').text).toContain('call void @llvm.memcpy');
});

test('inlined locations lead back to the call', () => {
  const { text } = transform(
    `define internal i32 @helper(i32 %x) !dbg !0 {
      %y = add i32 %x, 1, !dbg !2
      ret i32 %y
    }
    define i32 @main(i32 %a) !dbg !1 {
      %r = call i32 @helper(i32 %a), !dbg !3
      ret i32 %r
    }
    !0 = distinct !DISubprogram(name: "helper")
    !1 = distinct !DISubprogram(name: "main")
    !2 = !DILocation(line: 2, scope: !0)
    !3 = !DILocation(line: 7, scope: !1)`,
    'inline',
  );
  const site = /!DILocation\(line: 2, scope: !\d+, inlinedAt: (!\d+)\)/.exec(text)?.[1];
  expect(text).toContain(`${site} = distinct !DILocation(line: 7`);
});

test('globaldce removes dead cycles, and keeps what constants, comdats and metadata lead to', () => {
  const { module } = transform(
    `$group = comdat any
    @table = global ptr getelementptr (i8, ptr @pointed, i32 1)
    @pointed = internal global i32 0
    @resource = external global i32
    @unused = internal global i32 0
    @leader = global i32 0, comdat($group)
    @member = linkonce_odr global i32 0, comdat($group)
    define internal void @ping() {
      call void @pong()
      ret void
    }
    define internal void @pong() {
      call void @ping()
      ret void
    }
    !dx.resources = !{!0}
    !0 = !{ptr @resource}`,
    'globaldce',
  );
  expect(module.globals().map(({ name }) => name)).toEqual(['table', 'pointed', 'resource', 'leader', 'member']);
});
