import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseFunction, parseIr } from '../../testing/ir/text.ts';
import { poisonConstant } from '../ir/constants.ts';
import { Flag } from '../ir/opcodes.ts';
import { I32 } from '../ir/types.ts';
import { quote, unescapeBytes } from './escapes.ts';
import dxc from './fixtures/dxc.ll?raw';
import opaque from './fixtures/opaque.ll?raw';
import typed from './fixtures/typed.ll?raw';
import { readFloat, spellFloat } from './floats.ts';
import { listFunction, printFunction, printInstruction, printModule, printValue } from './printer.ts';

const reprint = (text: string) => printModule(parseIr(text));

describe('a module comes back as it went in', () => {
  test.each(Object.entries({ opaque, typed, dxc }))('%s', (dialect, text) => {
    const module = parseIr(text);
    expect(module.dialect).toBe(dialect);
    expect(printModule(module)).toBe(text);
  });

  test('with what LLVM would upgrade or does not know', () => {
    const text = `define void @f(ptr nocapture %p) #0 {
  %1 = call i32 @llvm.ctpop(i32 1)
  %2 = call i64 @llvm.ctpop(i64 1), !hint !0
  ret void
}

attributes #0 = { readnone futuristic(1) }

!0 = !DINovelty(shade: DW_SHADE_red | 4, of: ptr @f)

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
`;
    expect(reprint(text)).toBe(`; Function Attrs: readnone futuristic(1)\n${text}`);
  });
});

test('untidy text takes the layout of LLVM', () => {
  const text = `define i8 @f(ptr %5) nounwind cold { %9 = load i8, ptr %5 br label %x x: ret i8 255, !b !7, !prof !{} }
    !7 = !{} !8 = !{!"unused"}`;
  expect(reprint(text)).toBe(`; Function Attrs: cold nounwind
define i8 @f(ptr %0) #0 {
  %2 = load i8, ptr %0, align 1
  br label %x

x:                                                ; preds = %1
  ret i8 -1, !prof !0, !b !1
}

attributes #0 = { cold nounwind }

!0 = !{}
!1 = !{}
`);
});

test('text with no pointers gains no spelling that LLVM 14 lacks', () => {
  expect(reprint('@v = global <2 x i8> <i8 1, i8 1>')).toContain('<i8 1, i8 1>');
  expect(reprint('@v = global <2 x i8> <i8 1, i8 1> @p = global ptr null')).toContain('splat (i8 1)');
});

test("what a pass adds is spelled in the module's dialect", () => {
  const fn = parseFunction('target triple = "dxil-ms-dx"\ndefine i32 @f(i32) { %2 = or i32 %0, 1 ret i32 %2 }');
  const [or] = fn.instructions();
  or.setFlags(Flag.disjoint);
  or.setOperand(1, poisonConstant(I32));
  expect(printInstruction(or)).toBe('%2 = or i32 %0, undef');
});

test('uselistorder decides the order of predecessors', () => {
  const body = 'define void @f() { a: br label %c b: br label %c c: ret void';
  expect(reprint(`${body} }`)).toContain('preds = %b, %a');
  expect(reprint(`${body} uselistorder label %c, { 1, 0 } }`)).toContain('preds = %a, %b');
});

test('a long chain of metadata does not overflow the stack', () => {
  const length = 20_000;
  const chain = Array.from({ length }, (_, at) => `!${at} = !{!${(at + 1) % length}}`).join('\n');
  expect(reprint(`!all = !{!0}\n${chain}`)).toBe(`!all = !{!0}\n\n${chain}\n`);
});

test('floats and bytes survive their spelling', () => {
  const floats = fc.property(fc.bigInt(0n, 2n ** 64n - 1n), fc.boolean(), (bits, sevenDigits) => {
    const single = bits >> 32n;
    expect(readFloat('double', spellFloat('double', bits, sevenDigits))).toBe(bits);
    expect(readFloat('float', spellFloat('float', single, sevenDigits))).toBe(single);
  });
  const strings = fc.property(fc.uint8Array(), (array) => {
    const bytes = String.fromCharCode(...array);
    expect(unescapeBytes(quote(bytes).slice(1, -1))).toBe(bytes);
  });
  fc.assert(floats, { seed: 1, numRuns: 500 });
  fc.assert(strings, { seed: 1 });
});

test('a listing ties lines to ids, source lines and blocks', () => {
  const fn = parseFunction(`define void @f(i32 %x) {
    switch i32 %x, label %end [ i32 7, label %1 ]
  1: br label %end
  end: ret void }`);
  const { lines, ids, origins, localIds, blocks } = listFunction(fn);
  const [entry, middle, end] = fn.blocks;
  expect(`${lines.join('\n')}\n`).toBe(printFunction(fn));
  expect(origins.map((origin) => origin?.span?.line ?? 0)).toEqual([1, 2, 2, 2, 0, 3, 3, 0, 4, 4, 0]);
  expect([ids[0], ids[3], ids[5]]).toEqual([fn.id, entry.terminator.id, middle.id]);
  expect(localIds.get(printValue(middle))).toBe(middle.id);
  expect(blocks.map(({ name, start, end }) => `${name} ${start}-${end}`)).toEqual(['0 1-4', '1 5-7', 'end 8-10']);
  expect(blocks[0].successors).toEqual([
    { target: 2, label: 'default' },
    { target: 1, label: '7' },
  ]);
  expect(blocks[2].id).toBe(end.id);
});
