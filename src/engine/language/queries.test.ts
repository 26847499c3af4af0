import { describe, expect, test } from 'vitest';
import { isUnavailable, type Position } from '../../protocol/index.ts';
import { readSource } from '../paste/read-source.ts';
import { irQueries } from './queries.ts';

const SOURCE = `%pair = type { i32, float }
@total = global i32 0

define i32 @sum(i32 %n, %pair %pair) {
entry:
  %first = extractvalue %pair %pair, 0
  br label %loop

loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit, !note !0

exit:
  ret i32 %next
}

define i32 @other(i32 %n) {
  %next = call i32 @sum(i32 %n, %pair undef)
  ret i32 %next
}
!0 = !DILocation(line: 1, scope: !0)
`;
const BROKEN = SOURCE.replace('icmp slt i32', 'icmp ((').replace('@total = global', '@total = glob');

const DXC = `define void @main() {
  %1 = call float @dx.op.unary.f32(i32 13, float 1.000000e+00)
  br label %2

; <label>:2                                       ; preds = %0
  %3 = phi float [ %1, %0 ]
  ret void
}
`;

/** The caret goes where `context` has a `|`. */
function at(source: string, context: string): Position {
  const offset = source.indexOf(context.replace('|', '')) + context.indexOf('|');
  const lines = source.slice(0, offset).split('\n');
  return { line: lines.length, column: lines[lines.length - 1].length + 1 };
}

function renamed(source: string, context: string, name: string): string {
  const edits = irQueries(source).rename(at(source, context), name);
  if (isUnavailable(edits)) return edits.unavailable;
  const lines = source.split('\n');
  for (const { span, text } of edits.toSorted((a, b) => b.span.column - a.span.column)) {
    const line = lines[span.line - 1];
    lines[span.line - 1] = line.slice(0, span.column - 1) + text + line.slice((span.endColumn ?? 0) - 1);
  }
  return lines.join('\n');
}

describe.each(Object.entries({ valid: SOURCE, broken: BROKEN }))('in %s source', (_, source) => {
  const hover = (context: string) => irQueries(source).hover(at(source, context));
  const referenceLines = (context: string) =>
    irQueries(source)
      .references(at(source, context))
      .map(({ line }) => line);

  test('hover gives a type and a meaning', () => {
    expect(hover('ret i32 %ne|xt')).toMatchObject({ code: 'i32 %next', meaning: 'Integer sum, wrapping on overflow' });
    expect(hover('@s|um(i32 %n, %pair undef')?.code).toBe('i32 @sum(i32, %pair)');
    expect(hover('label %l|oop')?.meaning).toBe('A block reached from %loop, %entry');
    expect(hover('n|sw')?.meaning).toBe('Signed overflow gives poison');
    expect(hover('!note !|0')?.code).toBe('!0 = !DILocation(line: 1, scope: !0)');
    expect(hover('%i, |1')).toBeNull();
  });

  test('definitions and references stay in their function', () => {
    expect(irQueries(source).definition(at(source, '[ %ne|xt'))).toEqual({ line: 11, column: 3, endColumn: 8 });
    expect(referenceLines('[ %ne|xt')).toEqual([10, 11, 12, 16]);
    expect(referenceLines('%ne|xt = call')).toEqual([20, 21]);
    expect(referenceLines('lo|op:')).toEqual([7, 9, 10, 13]);
    expect(referenceLines('@s|um')).toEqual([4, 20]);
  });

  test('a type and a value of one name are told apart', () => {
    expect(referenceLines('%pa|ir = type')).toEqual([1, 4, 6, 20]);
    expect(referenceLines('%pa|ir, 0')).toEqual([4, 6]);
  });

  test('the outline and folds follow functions and blocks', () => {
    const items = irQueries(source).outline();
    expect(items.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
      'type %pair',
      'global @total',
      'function @sum',
      'function @other',
    ]);
    expect(items[2].children.map(({ name }) => name)).toEqual(['%entry', '%loop', '%exit']);
    const folds = irQueries(source)
      .folding()
      ?.map(({ firstLine, lastLine }) => `${firstLine}-${lastLine}`);
    expect(folds).toEqual(['4-17', '5-7', '9-13', '15-16', '19-22']);
  });

  test('completion offers what fits the place', () => {
    const offered = (context: string) =>
      irQueries(source)
        .completions(at(source, context))
        .map(({ text }) => text);
    expect(offered('label %e|xit')).toEqual(['%entry', '%loop', '%exit']);
    expect(offered('[ %next, %|loop')).toEqual(['%entry', '%loop', '%exit']);
    expect(offered('call i32 @sum(i32 %|n')).toEqual(['%n', '%next', '%pair']);
    expect(offered('call i32 @|sum')).toEqual(['@total', '@sum', '@other']);
    expect(offered('%next = a|dd')).toContain('atomicrmw');
  });
});

test('a DXIL call is shown by the name of its operation', () => {
  expect(irQueries(DXC).hover(at(DXC, 'i32 1|3'))).toMatchObject({ code: 'Sin(value)' });
  expect(irQueries(DXC).hover(at(DXC, '[ %|1'))).toMatchObject({
    code: 'float %1',
    meaning: 'Sin: sine of an angle in radians',
  });
});

test('blocks without labels have definitions too', () => {
  expect(irQueries(DXC).definition(at(DXC, 'label %|2'))?.line).toBe(5);
  expect(irQueries(DXC).definition(at(DXC, '%1, %|0'))?.line).toBe(2);
});

describe('rename', () => {
  test('changes labels and their uses, with quotes if needed', () => {
    expect(renamed(SOURCE, 'label %e|xit', 'the end')).toBe(
      SOURCE.replace('%exit', '%"the end"').replace('exit:', '"the end":'),
    );
  });

  test('closes the gap that a number leaves', () => {
    const text = renamed(DXC, '%|1 =', '%sine');
    expect(text).toContain('br label %1\n\n; <label>:1');
    expect(text).toContain('%2 = phi float [ %sine, %0 ]');
    expect(readSource(text).module).toBeDefined();
    expect(readSource(renamed(DXC, 'label %|2', 'next')).module).toBeDefined();
  });

  test('joins a definition with uses that lack one, from either side', () => {
    const typo = 'define i32 @f() {\n  %sum = add i32 1, 2\n  ret i32 %total\n}';
    expect(renamed(typo, '%s|um', 'total')).toBe(typo.replace('%sum', '%total'));
    expect(renamed(typo, '%to|tal', 'sum')).toBe(typo.replace('%total', '%sum'));
  });

  test('refuses what would change the meaning', () => {
    expect(renamed(SOURCE, '%mo|re', 'loop')).toContain('%loop is already in use, at line');
    expect(renamed(SOURCE, '%mo|re', '7')).toContain('Choose a name');
    expect(renamed(DXC, '%1, %|0', 'entry')).toContain('no written definition');
  });
});

test('queries see through an untidy paste', () => {
  const source = `See this:\n\`\`\`\n${DXC}\`\`\``;
  expect(
    irQueries(source)
      .references(at(source, '%|1 ='))
      .map(({ line }) => line),
  ).toEqual([4, 8]);
});

test('the main function is the entry point, or else the first with a body', () => {
  const helper = 'declare void @external()\ndefine void @helper() {\n  not yet IR\n}\n';
  expect(irQueries(helper).mainFunction()).toBe('helper');
  expect(irQueries(`${helper}define amdgpu_kernel void @"my kernel"() {\n  ret void\n}`).mainFunction()).toBe(
    'my kernel',
  );
  expect(irQueries('').mainFunction()).toBeNull();
});
