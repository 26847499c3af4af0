import { describe, expect, it } from 'vitest';
import { textFile } from '../../testing/product/pastes.ts';
import { available, openSession } from '../../testing/product/session.ts';

const fn = (name: string, value: number) => `define i32 @${name}() {\n  ret i32 ${value}\n}\n`;
const module = (...functions: string[]) => `; ModuleID = 'm'\n\n${functions.join('\n')}`;
const banner = (title: string, body = '') => `; *** IR Dump ${title} ***\n${body}`;

const LOOP = `define i32 @f(i32 %0) {
  br label %2

2:
  %3 = phi i32 [ 0, %1 ], [ %5, %2 ]
  %4 = add i32 %3, 0
  %5 = add i32 %4, 1
  %6 = icmp ult i32 %5, %0
  br i1 %6, label %2, label %7

7:
  br label %8

8:
  %9 = mul i32 %5, 2
  ret i32 %9
}
`;
const SIMPLIFIED_LOOP = `
; Preheader:
  br label %2

; Loop:
2:
  %3 = phi i32 [ 0, %1 ], [ %4, %2 ]
  %4 = add i32 %3, 1
  %5 = icmp ult i32 %4, %0
  br i1 %5, label %2, label %6

; Exit blocks
6:
  br label %7
`;

describe('banners', () => {
  it('credits what stands before a pass to the last pass on that function', async () => {
    const { outline, counted } = await openSession(
      banner('Before A on f', fn('f', 1)) +
        banner('Before B on f', fn('f', 1)) +
        banner('Before A on g', fn('g', 1)) +
        banner('Before B on g', fn('g', 2)) +
        banner('Before C on [module]', module(fn('f', 3), fn('g', 2))),
    );
    expect(outline).toBe('input A B* A* B C?');
    expect(await counted(2)).toEqual(['f +1 -1']);
  });

  it('does not blame a pass for what changed before it', async () => {
    const { outline } = await openSession(
      banner('Before A on f', fn('f', 1)) +
        banner('After A on f', fn('f', 1)) +
        banner('Before A on f', fn('f', 2)) +
        banner('After A on f', fn('f', 2)),
    );
    expect(outline).toBe('input A (passes not in the dump)* A');
  });

  it('sees a function vanish from a module', async () => {
    const session = await openSession(
      banner('At Start', module(fn('f', 1), fn('g', 1))) +
        banner('After GlobalDCEPass on [module]', module(fn('f', 1))),
    );
    expect(await session.counted(1)).toEqual(['g +0 -3']);
  });

  it("leaves out the tool's own output after the last dump", async () => {
    const session = await openSession(
      banner('After A on f', fn('f', 1)) + banner('After B on f', fn('f', 2)) + module(fn('f', 2), fn('g', 1)),
    );
    expect(session.summary.functions).toEqual(['f']);
  });

  it('reads colour codes and CRLF', async () => {
    const patch = ' \n\u001b[31m-  ret i32 1\u001b[0m\n\u001b[32m+  ret i32 2\u001b[0m\n';
    const session = await openSession(
      (banner('At Start', module(fn('f', 1))) + banner('After A on f', patch)).replaceAll('\n', '\r\n'),
    );
    expect(session.changedLines('A', 'f')).toEqual(['-ret i32 1', '+ret i32 2']);
  });

  it('gives the parts of a module patch to the functions that they were made against', async () => {
    const part = (lines: string) => `*** IR for function [module] ***\n \n${lines}\n\n`;
    const { counted } = await openSession(
      banner('At Start', module(fn('f', 1), fn('g', 2))) +
        banner('After A on [module]', part('   ret i32 1') + part('-  ret i32 2\n+  ret i32 3')),
    );
    expect(await counted(1)).toEqual(['g +1 -1']);
  });
});

describe('other output', () => {
  it.each([' Running pass 2 B on f\n', 'warning: unused\n', '```\nAny idea?\n', '$ ls\n'])(
    'is no part of the module before it (%#)',
    async (other) => {
      const printed = `${module(fn('f', 1))}\n!0 = !{}\n`;
      const { engine } = await openSession(banner('At Start', printed + other) + banner('After A on f', fn('f', 2)));
      expect(available(engine.moduleText(0)).text).toBe(printed);
    },
  );

  it.each([
    ' Running pass 1 a on [module]\n Running pass 2 b on f\n',
    'Pass Arguments:  -a -b\nTarget Library Information\n  ModulePass Manager\n',
  ])('gives a pass list when there is no IR (%#)', async (log) => {
    expect((await openSession(log)).outline).toBe('input? a? b?');
  });
});

describe('fragments', () => {
  it('finds the function of a loop that names none, past passes that printed nothing', async () => {
    const loop = 'Loop at depth 1 containing: %2<header>';
    const { outline } = await openSession(
      banner('At Start', module(fn('g', 1), LOOP)) +
        banner('After A on f omitted because no change') +
        banner(`After K on ${loop} omitted because no change`) +
        banner(`After L on ${loop}`, SIMPLIFIED_LOOP),
    );
    expect(outline).toBe('input A K L*');
  });

  it('renumbers the blocks that a loop pass did not print', async () => {
    const session = await openSession(
      banner('After A on f', LOOP) + banner('After L on loop %<unnamed loop> in function f', SIMPLIFIED_LOOP),
    );
    expect(session.changedLines('L', 'f')).toEqual([
      '-%4 = add i32 %3, 0',
      '-%5 = add i32 %4, 1',
      '+%4 = add i32 %3, 1',
    ]);
    expect(available(session.engine.moduleText(2)).text).toContain('7:\n  %8 = mul i32 %4, 2\n  ret i32 %8');
    expect(session.engine.remarks({ step: 2, function: 'f' })[0].message).toMatch(/printed only a loop/);
  });

  it('stays text when the numbers show that the pass changed more than it printed', async () => {
    const shifted = SIMPLIFIED_LOOP.replace('; Preheader:\n  br label %2\n', '').replace(
      /(?<=%|^)([2-7])\b/gm,
      (number) => String(Number(number) + 5),
    );
    const { outline, engine } = await openSession(
      banner('After A on f', LOOP) + banner('After L on loop %7 in function f', shifted),
    );
    expect(outline).toBe('input? A* L~');
    expect(engine.listing({ step: 2, function: 'f' })).toMatchObject({ kind: 'text', blocks: [] });
  });
});

describe('a dump that ends early', () => {
  it('keeps every step before the cut', async () => {
    const { outline, engine } = await openSession(
      banner('After A on f', fn('f', 1)) + banner('After B on f', 'define i32 @f() {\n  ret'),
    );
    expect(outline).toBe('input? A* B~');
    expect(engine.remarks({ step: 2, function: 'f' })[0].message).toMatch(/ends in the middle/);
  });

  it("gives llc's flags when a dump has only machine IR", async () => {
    const machine =
      '# Machine code for function f: IsSSA\n\nbb.0:\n  S_ENDPGM 0\n\n# End machine code for function f.\n';
    const { summary } = await openSession(
      banner('After A (a) on f', machine) + banner('After B (b) on [module] omitted because no change', ''),
    );
    expect(summary.diagnostics[0].message).toContain('-print-before-all -print-after-all -print-module-scope');
  });

  it('names the pass that crashed', async () => {
    const stack = 'Stack dump:\n0.\tProgram arguments: opt\n1.\tRunning pass "gvn<>" on function "f"\n';
    const { steps } = await openSession(banner('After A on f', fn('f', 1)) + stack);
    expect(steps.at(-1)).toMatchObject({ name: 'gvn<>', failure: { message: 'the compiler crashed in gvn<>' } });
  });
});

describe('folders', () => {
  it("reads -ir-dump-directory's files, which each hold one function", async () => {
    const file = (number: number, when: string, name: string, value: number) =>
      textFile(`${number}-1f-function-2e-A-${when.toLowerCase()}.ll`, banner(`${when} A on ${name}`, fn(name, value)));
    const { outline, counted } = await openSession([
      file(1, 'After', 'f', 2),
      file(1, 'Before', 'f', 1),
      file(2, 'After', 'g', 2),
      file(2, 'Before', 'g', 1),
    ]);
    expect(outline).toBe('input A* A*');
    expect(await counted(2)).toEqual(['g +1 -1']);
  });

  it('orders numbers by value', async () => {
    const { outline } = await openSession([10, 2, 1].map((number) => textFile(`step${number}.ll`, fn('f', number))));
    expect(outline).toBe('input step2* step10*');
  });

  it("places IGC's stage files among its numbered ones, and sets other files aside", async () => {
    const names = [
      'codegen',
      '0003_CG_after_Layout',
      'optimized',
      '0002_OPT_after_SROA',
      'afterUnification',
      '0001_Unify_after_DCE',
      'beforeUnification',
    ];
    const files = names.map((name, at) => textFile(`OCL_asm1f_${name}.ll`, fn('f', at)));
    const { outline, summary } = await openSession([
      ...files,
      textFile('OCL_asm1f.visa.ll', 'x'),
      textFile('OCL_asm1f.cl', 'x'),
    ]);
    expect(outline).toBe('input DCE* afterUnification* SROA* optimized* Layout* codegen*');
    expect(summary.diagnostics[0].message).toMatch(/set aside 2 files/);
  });
});

describe('a step as a source or a link', () => {
  it("drops the metadata numbers that only a function's own print defines", async () => {
    const loading = (node: number, extra = '') =>
      `define i32 @f(ptr %p) {\n  %v = load i32, ptr %p, !range !${node}\n${extra}  ret i32 %v\n}\n`;
    const start = `${module(loading(0))}\n!0 = !{i32 0, i32 2}\n!1 = !{i32 5, i32 6}\n`;
    const { engine } = await openSession(
      banner('At Start', start) + banner('After A on f', loading(1, '  store i32 0, ptr %p\n')),
    );
    expect(available(engine.moduleText(0)).text).toContain('!range !0');
    expect(available(engine.moduleText(1)).text).toContain('%v = load i32, ptr %p\n  store');
  });

  it('makes an excerpt that opens with the same diff', async () => {
    const steps = [1, 2, 3, 4].map((value) => banner(`After P${value} on f`, fn('f', value)));
    const { engine } = await openSession(steps.join(''));
    const excerpt = await openSession(available(await engine.dumpExcerpt([2, 3], 'f')).text);
    expect(excerpt.changedLines('P3', 'f')).toEqual(['-ret i32 2', '+ret i32 3']);
  });

  it('finds the steps and the lines of an excerpt again', async () => {
    const bodies = ['', '%a = add i32 1, 1', '%b = mul i32 2, 2\n  %a = add i32 1, 1', '%b = mul i32 2, 2'];
    const steps = bodies.map((body) => banner('After P on f', `define void @f() {\n  ${body}\n  ret void\n}\n`));
    const { engine } = await openSession(steps.join(''));
    for (const chosen of [[3, 4], [2, 4], [4]]) {
      const { text, places, ids } = available(await engine.dumpExcerpt(chosen, 'f'));
      const excerpt = (await openSession(text)).engine;
      chosen.forEach((step, position) => {
        const { lines } = available(engine.listing({ step, function: 'f' }));
        const again = available(excerpt.listing({ step: places[position], function: 'f' })).lines;
        expect(again.map((line) => [line.text, line.id])).toEqual(
          lines.map((line) => [line.text, ids.get(line.id ?? -1)]),
        );
      });
    }
  });
});
