import fc from 'fast-check';
import { expect, test } from 'vitest';
import { verifyModule } from '../analysis/verifier.ts';
import { hasErrors } from '../support/diagnostics.ts';
import dxc from './fixtures/dxc.ll?raw';
import opaque from './fixtures/opaque.ll?raw';
import typed from './fixtures/typed.ll?raw';
import { parseModule } from './parser.ts';
import { printModule } from './printer.ts';

const messages = (text: string) =>
  parseModule(text).diagnostics.map(({ span, message }) => `${span?.line}:${span?.column} ${message}`);
/** The body's first line is line 2. */
const inFunction = (...lines: string[]) => `define void @f(i32 %count, ptr %p) {\n${lines.join('\n')}\n}\n`;

test.each([
  ['%x = add i32 %cuont, 1', "2:14 value '%cuont' is not defined in this function; did you mean '%count'?"],
  ['%count = add i32 1, 1', "2:1 '%count' is already defined on line 1"],
  ['%x = add i64 %count, 1', "2:14 '%count' is i32, but i64 is expected here"],
  ['%x = add i64 %y, 1\n%y = add i32 1, 1', "2:14 '%y' is defined as i32 on line 3, but i64 is expected here"],
  [
    '%5 = add i32 1, 1\n%3 = add i32 1, 1',
    '3:1 numbers must rise through a function: this needs %6 or more, or a name',
  ],
  ['%x = mull i32 1, 2', "2:6 expected an instruction, but found 'mull'; did you mean 'mul'?"],
  ['%x = add i32 1,\n%y = add i32 %x, 1', '2:16 expected a value at the end of the line'],
  ['%x = add i32 1, i32 2', '2:17 the type is written once, before the first operand'],
  ['store i32 1, %p', "2:14 write the type of '%p' before it"],
  ['%x = store i32 1, ptr %p', "2:1 this 'store' gives no value, so it cannot have a name"],
  [
    '%x = fneg float 0x3FB999999999999A',
    '2:17 float cannot hold 0x3FB999999999999A: those are the bits of a double, and the nearest float is 0x3FB99999A0000000',
  ],
  ['%x = fneg float 1', '2:17 1 is an integer, but float is expected here; write 1.0'],
  ['%x = and nsw i32 1, 2', "2:10 'and' does not take the flag 'nsw'"],
  ['%x = load i32, ptr %p, align 3', '2:30 an alignment is a power of two, and 3 is not'],
  ['%x = extractvalue { i8 } undef, 1', '2:19 { i8 } has no member 1'],
  ['call void @g()', "2:11 '@g' is not defined or declared"],
  ['%x = alloca %missing', "2:13 type '%missing' is not defined"],
  ['fence acquire, !note !4', "2:22 metadata '!4' is not defined"],
  ['fence acquire, !note !{i32 %count}', "2:28 '%count' is not a constant, and only constants can stand here"],
  ['br label %nowhere', "2:10 block '%nowhere' is not defined in this function"],
  ['fence acquire\nnext:', '2:1 the entry block has no terminator; end it with br, ret, switch or unreachable'],
  ['call void asm "', '2:15 this string has no closing quote'],
])('refuses %j', (line, message) => {
  expect(messages(inFunction(line, 'ret void'))).toEqual([message]);
});

test('reports each mistake once and reads on', () => {
  const text = [
    '@broken = glboal i32 0',
    inFunction('%a = lod i32, ptr @broken', '%b = add i32 %a, %nobody', 'store i32 %b, ptr @broken', 'rett void'),
    'define void @unclosed() {\n  ret void',
    'declare void @last(i32',
  ].join('\n');
  expect(messages(text).map((message) => parseInt(message))).toEqual([1, 3, 4, 6, 9, 11]);
});

test('everything read has its place in the source', () => {
  const fn = parseModule(dxc).module.definitions()[0];
  const [, unnamed] = fn.blocks;
  expect(fn.origin.span).toEqual({ line: 9, column: 13, endColumn: 18 });
  expect(fn.arguments[0].origin.span).toEqual({ line: 9, column: 19, endColumn: 22 });
  expect(fn.instructions()[1].origin.span).toEqual({ line: 11, column: 3, endColumn: 25 });
  expect(unnamed.origin.span?.line).toBe(14);
});

test('a string that spans lines does not shift later ones', () => {
  expect(messages('module asm "a\nb" /* c\nd */ oops')[0]).toMatch(/^3:6 /);
});

test.each([
  ['arrays', (depth: number) => `@g = external global ${'[1 x '.repeat(depth)}i8${']'.repeat(depth)}`],
  ['pointers', (depth: number) => `@g = external global i8${'*'.repeat(depth)}`],
  ['constants', (depth: number) => `@g = global i8 ${'add (i8 '.repeat(depth)}1${', i8 1)'.repeat(depth)}`],
  ['metadata', (depth: number) => `!n = !{${'!{'.repeat(depth)}${'}'.repeat(depth)}}`],
])('%s nest 256 deep and no deeper', (_, nest) => {
  expect(messages(nest(256))).toEqual([]);
  expect(messages(nest(257))[0]).toContain('more than 256 levels');
  expect(messages(nest(20_000))[0]).toContain('more than 256 levels');
});

test('a struct may point to itself but not hold itself', () => {
  expect(messages('%a = type { %a* }')).toEqual([]);
  expect(messages('%a = type { %b }\n%b = type { [2 x %a] }')[0]).toMatch(/^1:1 '%a' contains itself/);
});

test('a slip anywhere gives an error with a place, or a module that prints and reads again', () => {
  const slipped = fc.constantFrom(opaque, typed, dxc).chain((text) => {
    const tokens: string[] = text.match(/\s+|[-\w%@!#$.]+|"[^"]*"|./g) ?? [];
    const place = fc.nat(tokens.length - 1);
    return fc
      .tuple(place, fc.option(place))
      .map(([at, from]) => tokens.with(at, from === null ? '' : tokens[from]).join(''));
  });
  const property = fc.property(slipped, (text) => {
    const { module, diagnostics } = parseModule(text);
    const errors = hasErrors(diagnostics) ? diagnostics : verifyModule(module);
    if (errors.length > 0) return errors.every(({ span }) => span !== undefined);
    return !hasErrors(parseModule(printModule(module)).diagnostics);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});
