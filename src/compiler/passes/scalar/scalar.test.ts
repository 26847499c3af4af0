import { describe, expect, test } from 'vitest';
import { transformChecked } from '../../../testing/ir/behaviour.ts';
import { transform } from '../../../testing/ir/text.ts';
import { bodyOf, countOf } from '../../../testing/ir/scalar.ts';

const withBody = (body: string) => `define i32 @f(i32 %x, i32 %y, i1 %c) {\nentry:\n${body}\n}`;
const withMemory = (body: string) => `target triple = "amdgcn--"
define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %lds, i32 %x, i1 %c) {\nentry:\n${body}\n}`;

/** `side` runs only if `%c` holds, between `before` and `after`. */
const triangle = (before: string, side: string, after: string) =>
  `${before}\nbr i1 %c, label %side, label %join\nside:\n${side}\nbr label %join\njoin:\n${after}`;

const LOAD = 'load i32, ptr addrspace(1) %p';
const BARRIER = 'call void @llvm.amdgcn.s.barrier()';

test('instsimplify follows one identity to the next, round a loop too', () => {
  const body = `br label %loop
    loop:
    %i = phi i32 [ %x, %entry ], [ %same, %loop ]
    %zero = sub i32 %y, %y
    %same = or i32 %i, %zero
    br i1 false, label %loop, label %exit
    exit:
    ret i32 %same`;
  expect(bodyOf(transformChecked(withBody(body), 'instsimplify')).at(-1)).toBe('ret i32 %x');
});

describe.each(['early-cse', 'gvn'])('%s', (pass) => {
  test('merges commuted operations, keeping only the flags of both', () => {
    const body = '%a = add nsw nuw i32 %x, %y\n%b = add nuw i32 %y, %x\n%m = mul i32 %a, %b\nret i32 %m';
    expect(bodyOf(transformChecked(withBody(body), pass)).slice(1, 3)).toEqual([
      '%a = add nuw i32 %x, %y',
      '%m = mul i32 %a, %a',
    ]);
  });

  test('does not merge convergent calls under different branches', () => {
    const first = 'call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)';
    const body = triangle(`%a = ${first}`, `%b = ${first}\nstore i32 %b, ptr addrspace(1) %p`, 'ret i32 %a');
    expect(countOf(transform(withMemory(body), pass), 'call')).toBe(2);
  });

  test.each([
    ['', 1],
    ['store i32 0, ptr addrspace(1) %q', 2],
    [BARRIER, 2],
  ])('two loads around "%s" leave %i', (between, loads) => {
    const body = `%a = ${LOAD}\n${between}\n%b = ${LOAD}\n%m = mul i32 %a, %b\nret i32 %m`;
    expect(countOf(transform(withMemory(body), pass), 'load')).toBe(loads);
  });

  test('keeps a volatile load', () => {
    const body = 'store i32 %x, ptr addrspace(1) %p\n%v = load volatile i32, ptr addrspace(1) %p\nret i32 %v';
    expect(countOf(transform(withMemory(body), pass), 'load')).toBe(1);
  });
});

test('early-cse keeps a repeated store to a slot whose life has restarted', () => {
  const body = `%slot = alloca i32
    store i32 %x, ptr %slot
    call void @llvm.lifetime.start.p0(ptr %slot)
    store i32 %x, ptr %slot
    ret i32 0`;
  expect(countOf(transform(withBody(body), 'early-cse'), 'store')).toBe(2);
});

test('the address of a scalable vector is not folded, since no constant can spell it', () => {
  const source = 'define ptr @f() {\n%p = getelementptr <vscale x 4 x i32>, ptr null, i64 1\nret ptr %p\n}';
  expect(countOf(transform(source, 'sccp'), 'getelementptr')).toBe(1);
});

describe('gvn', () => {
  test('merges the values stored on two paths, past a store to other memory', () => {
    const stores = 'store i32 2, ptr addrspace(1) %p\nstore i32 3, ptr addrspace(3) %lds';
    const body = triangle('store i32 %x, ptr addrspace(1) %p', stores, `%v = ${LOAD}\nret i32 %v`);
    expect(bodyOf(transform(withMemory(body), 'gvn')).at(-2)).toMatch(/phi i32 \[ 2, %side \], \[ %x, %entry \]/);
  });

  test('takes part of a wider store', () => {
    const body = `%slot = alloca i32
      store i32 %x, ptr %slot
      %high = getelementptr i8, ptr %slot, i32 2
      %half = load i16, ptr %high
      %v = zext i16 %half to i32
      ret i32 %v`;
    expect(countOf(transformChecked(withBody(body), 'gvn'), 'load')).toBe(0);
  });

  test("does not mistake the last iteration's address for this one's", () => {
    const body = `br label %loop
      loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
      %v = load i32, ptr addrspace(1) %at
      store i32 %x, ptr addrspace(1) %at
      %next = add i32 %i, 1
      br i1 %c, label %loop, label %exit
      exit:
      ret i32 %v`;
    expect(countOf(transform(withMemory(body), 'gvn'), 'load')).toBe(1);
  });

  test('uses what a branch has proved', () => {
    const body = `%is4 = icmp eq i32 %x, 4
      br i1 %is4, label %then, label %else
      then:
      %twice = shl i32 %x, 1
      ret i32 %twice
      else:
      %not4 = icmp ne i32 %x, 4
      %v = zext i1 %not4 to i32
      ret i32 %v`;
    expect(bodyOf(transformChecked(withBody(body), 'gvn')).slice(3)).toEqual([
      'then:',
      'ret i32 8',
      'else:',
      'ret i32 1',
    ]);
  });
});

test('sccp finds a constant that goes round a loop, and deletes the block that would change it', () => {
  const body = `br label %loop
    loop:
    %k = phi i32 [ 1, %entry ], [ %kept, %latch ]
    %changed = icmp ne i32 %k, 1
    br i1 %changed, label %never, label %latch
    never:
    br label %latch
    latch:
    %kept = phi i32 [ %x, %never ], [ %k, %loop ]
    br i1 %c, label %loop, label %exit
    exit:
    ret i32 %kept`;
  const lines = bodyOf(transform(withBody(body), 'sccp'));
  expect(lines.at(-1)).toBe('ret i32 1');
  expect(lines).not.toContain('never:');
});

describe('adce', () => {
  test('removes a branch that decides only a dead value', () => {
    const body = triangle('', '%a = add i32 %x, 1', '%dead = phi i32 [ %a, %side ], [ 0, %entry ]\nret i32 %y');
    expect(transformChecked(withBody(body), 'adce').text).not.toMatch(/br i1|phi|add/);
  });

  test('keeps a branch that decides a live phi', () => {
    const body = triangle('', '', '%live = phi i32 [ 1, %side ], [ 0, %entry ]\nret i32 %live');
    expect(transformChecked(withBody(body), 'adce').text).toContain('br i1 %c');
  });

  test('removes a dead counter but not its loop, which may never end', () => {
    const body =
      'br label %loop\nloop:\n%i = phi i32 [ 0, %entry ], [ %n, %loop ]\n%n = add i32 %i, 1\nbr i1 %c, label %loop, label %exit\nexit:\nret i32 0';
    expect(bodyOf(transform(withBody(body), 'adce')).slice(2, 4)).toEqual([
      'loop:',
      'br i1 %c, label %loop, label %exit',
    ]);
  });
});

describe('dse', () => {
  const STORE = 'store i32 %x, ptr addrspace(1) %p';

  test.each([
    ['overwritten on every path', triangle(STORE, 'store i32 1, ptr addrspace(3) %lds', `${STORE}\nret i32 0`), 2],
    ['overwritten on one path', triangle(STORE, STORE, 'ret i32 0'), 2],
    ['overwritten in part', `${STORE}\nstore i16 0, ptr addrspace(1) %p\nret i32 0`, 2],
    ['published by a barrier', `${STORE}\n${BARRIER}\n${STORE}\nret i32 0`, 2],
    ['perhaps read', `${STORE}\n%v = load i32, ptr addrspace(1) %q\n${STORE}\nret i32 %v`, 2],
    ['volatile', `store volatile i32 0, ptr addrspace(1) %p\n${STORE}\nret i32 0`, 2],
    ['of what was just loaded', `%v = ${LOAD}\nstore i32 %v, ptr addrspace(1) %p\nret i32 0`, 0],
    [
      'to a local that is not read again',
      `%a = alloca i32, addrspace(5)\nstore i32 0, ptr addrspace(5) %a\n${BARRIER}\nret i32 0`,
      0,
    ],
  ])('a store %s', (_, body, left) => {
    expect(countOf(transform(withMemory(body), 'dse'), 'store')).toBe(left);
  });
});

describe('reassociate', () => {
  test('cancels terms and folds constants', () => {
    const body = '%a = add i32 %x, 5\n%b = sub i32 %a, %y\n%d = sub i32 %b, %x\n%e = add i32 %d, 2\nret i32 %e';
    expect(bodyOf(transformChecked(withBody(body), 'reassociate')).slice(1)).toEqual([
      '%e = sub i32 7, %y',
      'ret i32 %e',
    ]);
  });

  test('combines the terms that are known earliest first, and drops overflow flags', () => {
    const body = `%v = ${LOAD}\n%z = zext i1 %c to i32\n%a = add nsw i32 %v, %x\n%b = add nsw i32 %a, %z\nret i32 %b`;
    expect(bodyOf(transform(withMemory(body), 'reassociate')).slice(3, 5)).toEqual([
      '%0 = add i32 %x, %z',
      '%b = add i32 %0, %v',
    ]);
  });

  test('leaves strict floats alone', () => {
    const source = 'define float @f(float %x) {\n%a = fadd float 1.0, %x\n%b = fadd float %a, 2.0\nret float %b\n}';
    expect(transform(source, 'reassociate').remarks).toEqual([]);
  });
});

describe('sink', () => {
  const sinks = (definition: string) => {
    const lines = bodyOf(
      transform(withMemory(triangle(definition, 'store i32 %v, ptr addrspace(3) %lds', 'ret i32 0')), 'sink'),
    );
    return lines.findIndex((line) => line.startsWith('%v =')) > lines.indexOf('side:');
  };

  test.each([
    ['%a = add i32 %x, 1\n%v = mul i32 %a, %a', true],
    [`%v = ${LOAD}`, true],
    [`%v = ${LOAD}\nstore i32 0, ptr addrspace(1) %q`, false],
    ['%v = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)', false],
  ])('%s', (definition, expected) => {
    expect(sinks(definition)).toBe(expected);
  });

  test('moves nothing into a loop', () => {
    const body = '%v = add i32 %x, 1\nbr label %loop\nloop:\nstore i32 %v, ptr addrspace(1) %p\nbr label %loop';
    expect(transform(withMemory(body), 'sink').remarks).toEqual([]);
  });
});
