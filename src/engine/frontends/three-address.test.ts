import { describe, expect, it } from 'vitest';
import { parse, run, runPipeline } from '../../api/index.ts';
import { languageOf } from './index.ts';
import { threeAddressFrontend } from './three-address.ts';

const read = (text: string) => threeAddressFrontend.read({ text });
const messages = (text: string) => read(text).diagnostics.map(({ span, message }) => `${span?.line}: ${message}`);
const functionOf = (text: string) => read(text).module!.definitions()[0];

/** Runs it with these arguments and a buffer for what it returns, and gives every buffer. */
function buffersOf(text: string, values: (number | number[])[], options = {}, lanes = 1) {
  const args = [...values, Array<number>(lanes).fill(0)].map((value) =>
    Array.isArray(value) ? { type: 'i32' as const, buffer: value } : { type: 'i32' as const, value },
  );
  return Object.values(run(text, { args, workgroupSize: [lanes, 1, 1] }, options).buffers);
}

const SUMS = [
  's = 0\ni = 0\nL: if i >= n goto done\nt = a[i]\ns = s + t\ni = i + 1\ngoto L\ndone: return s',
  '\ufeff(1) s := 0\r\n(2) i := 0\r\n(3) if i ≥ n goto (7)\r\n(4) s := s + a[i]\t\r\n(5) i := i + 1\r\n(6) goto (3)\r\n(7) return s',
  '/* adds\n up */\n1. s ← 0; i <- 0 ; both start at zero\n2. t1 = i < n // more?\n3) ifFalse t1 goto 6\n4: s += a[i]; i++;\n5 go to 2\n6 return s',
  '# sum\nentry:\n s = 0\n i = 0\nlabel top\n if not i < n then goto out else goto body\nbody:\n s = s − minus a[i]\n i = 1 + i × 1\n if 1 goto top\nout:\n return s',
];

describe('three-address code', () => {
  it.each(SUMS)('runs %j', (text) => {
    expect(languageOf({ text })).toBe('three-address');
    expect(buffersOf(text, [3, [1, 20, 300, 4000]]).at(-1)).toEqual([321]);
  });

  it('opens before SSA with the names of its variables', () => {
    expect(parse(SUMS[0]).ir).toContain('%s = alloca i32');
    expect([...functionOf(SUMS[0]).blocks].map(({ name }) => name)).toEqual(['entry', 'B1', 'L', 'B3', 'done']);
    expect(runPipeline(SUMS[0], 'mem2reg').ir).toContain('%i.0 = phi i32 [ 0, %B1 ], [ %i.line6, %B3 ]');
  });

  it('takes the first value of a variable that is read before it is set as an argument', () => {
    const gcd = 'L: if b == 0 goto E\nt = a mod b\na = b\nb = t\ngoto L\nE: return a';
    expect(functionOf(gcd).arguments.map(({ name }) => name)).toEqual(['b.in', 'a.in', 'result']);
    expect(buffersOf(gcd, [18, 48])).toEqual([[6]]);
  });

  it('gives each lane its own path, on GCN too', () => {
    const collatz = `x = lane + 1; k = 0
      top: if x = 1 goto out
      k = k + 1
      if x & 1 == 0 goto even
      x = 3 * x + 1; goto top
      even: x = x / 2; goto top
      out: a[lane] = -k; return k`;
    const expected = [
      [0, -1, -7, -2, -5, -8],
      [0, 1, 7, 2, 5, 8],
    ];
    for (const target of ['none', 'gfx900', 'gfx1100'])
      expect(buffersOf(collatz, [Array<number>(6).fill(9)], { target }, 6)).toEqual(expected);
  });

  it('may end in a branch, or jump just past its end', () => {
    expect(messages('1) a[i] = 0.0\n2) if i < 0 goto 4\n3) if a[0] goto 1')).toEqual([
      '1: every value in a sketch is a 32-bit integer, so this is 0',
    ]);
  });

  it.each([
    ['x = 1\ngoto L', "2: there is no label 'L'"],
    ['L: x = 1\nL: return x', "2: there is already a label 'L'"],
    ['x = a[0]\nreturn a', "2: 'a' cannot be both an array and a number"],
    ['lane = 1', "1: 'lane' is the lane's number, and cannot be set"],
    ['x = 1.0 / 2', '1: every value in a sketch is a 32-bit integer'],
    ['x = 1\nparam x', '2: a sketch is one function and calls no other'],
    ['x = *p', '1: a sketch has no pointers; use an array, as in a[i]'],
    ['x = y +', "1: expected a variable or a number after '+'"],
    ['x = 1 y', "1: expected the end of the statement, not 'y'"],
    ['x = 5000000000', '1: 5000000000 does not fit in 32 bits'],
    ['if 0 < x < 9 goto L', "1: comparisons do not chain; join them with 'and'"],
    ['L: if n && a[0] goto L', "1: both sides of '&&' are evaluated, so guard this one with an 'if' of its own"],
  ])('refuses %j', (text, message) => {
    expect(messages(text)).toEqual([message]);
    expect(read(text).module).toBeUndefined();
  });

  it('renames a variable wherever it stands', () => {
    const edits = threeAddressFrontend.queries({ text: 'i += 1\ni: a[i] = i' }).rename({ line: 1, column: 1 }, 'k');
    expect(edits).toMatchObject([{ span: { line: 1 } }, { span: { column: 6 } }, { span: { column: 11 } }]);
  });
});

describe('recognition', () => {
  it.each([
    ['%x = add i32 %a, 1\nret i32 %x', 'ir'],
    ['entry:\n  br label %next', 'ir'],
    ['a -> b crashes here:\ndefine void @f() {\n ret void\n}', 'ir'],
    ['x = 3 goes wrong:\nfloat4 main() : SV_Target { return 1; }', 'hlsl'],
    ['#define A 1\nx = A;', 'hlsl'],
    ['# *** IR Dump After x ***\nbb.0:\n a = COPY b', 'ir'],
    ['hello', 'ir'],
    ['', 'ir'],
    ['read n\nx = n\nreturn x', 'three-address'],
    ['# {braces}\na ->', 'edges'],
    ['/* x */ strict digraph "a {" {', 'dot'],
  ])('takes %j for %s', (text, language) => {
    expect(languageOf({ text })).toBe(language);
  });

  it('goes by the ending only where the text says nothing', () => {
    expect(languageOf({ text: 'a', name: 'x.edges' })).toBe('edges');
    expect(languageOf({ text: 'a -> b', name: 'x.hlsl' })).toBe('edges');
    expect(languageOf({ text: 'float4 f() : SV_Target { return 1; }', name: 'x.tac' })).toBe('hlsl');
  });
});
