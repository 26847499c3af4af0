import { describe, expect, test } from 'vitest';
import { printModule } from '../../compiler/text/printer.ts';
import { decodeText, readSource } from './read-source.ts';

const CLEAN = `define i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
`;

function printed(text: string) {
  const { module, diagnostics } = readSource(text);
  return module ? printModule(module) : diagnostics[0].message;
}

const notes = (text: string) => readSource(text).diagnostics.map(({ message }) => message);
const eachLine = (text: string, prefix: string) => text.replace(/^(?=.)/gm, prefix);
const patch = (name: string, text: string) =>
  `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -1 +1,4 @@\n-define void @old()\n${eachLine(text, '+')}`;

const PASTES: [string, (text: string) => string, RegExp | undefined][] = [
  ['CRLF and a byte-order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`, undefined],
  ['no-break spaces', (text) => text.replaceAll(' ', '\u00a0'), /no-break spaces/],
  ['colour codes', (text) => text.replace(/%\w|(?<=a)d/g, '\x1b[1;32m$&\x1b[0m'), /colour codes/],
  ['a Markdown message', (text) => `Run:\n\`\`\`sh\nopt -S\n\`\`\`\non\n\`\`\`llvm\n${text}\`\`\`\nWhy?`, /Markdown/],
  ['a chat message', (text) => `Look: \`\`\`${text.trim()}\`\`\` Why?`, /Markdown/],
  [
    'a .mir file',
    (text) => `--- |\n${eachLine(text, '  ')}...\n---\nname: twice\nbody: |\n  bb.0:\n...\n`,
    /machine code/,
  ],
  ['a quoted reply', (text) => `You wrote:\n${eachLine(text, '> ')}It works for me.`, /quoted/],
  ["a build server's log", (text) => eachLine(text, '2025-03-04T10:11:12.1234567Z '), /time before/],
  ['added lines', (text) => eachLine(text, '+'), /patch/],
  [
    'a patch to two files',
    (text) => `Subject: fix\n${patch('a.cpp', 'int x;\n')}${patch('b.ll', text)}-- \n2.4`,
    /patch/,
  ],
  ['a patch in a fence', (text) => `See\n\`\`\`diff\n${eachLine(text, '+')}\`\`\`\n`, /patch/],
  ["DXC's header", (text) => `#if 0\n${text}#endif\n\nconst unsigned char g_main[] = { 0x44 };`, /C header/],
  ['a terminal session', (text) => `$ opt -S -passes=dce a.ll\n${text}Any idea why?`, /text around/],
];

describe.each(PASTES)('%s', (_, soil, note) => {
  test('gives the clean result, and says what was set aside', () => {
    expect(printed(soil(CLEAN))).toBe(CLEAN);
    expect(notes(soil(CLEAN))).toEqual(note ? [expect.stringMatching(note)] : []);
  });

  test("has its errors at the user's line and column", () => {
    const text = soil(CLEAN.replace('ret i32 %y', 'ret i32 %z'));
    const { line = 0, column = 0 } = readSource(text).diagnostics[0].span ?? {};
    expect(text.split('\n')[line - 1].slice(column - 1)).toMatch(/^%z/);
  });
});

test("decodes PowerShell's UTF-16", () => {
  expect(printed(decodeText(Buffer.from(`\ufeff${CLEAN}`, 'utf16le')))).toBe(CLEAN);
});

test('refuses a byte that is not UTF-8 only where it matters', () => {
  const latin1 = (text: string) => decodeText(Buffer.from(text, 'latin1'));
  expect(printed(latin1(`; caf\u00e9\n${CLEAN}`))).toBe(CLEAN);
  expect(printed(latin1('declare void @"caf\u00e9"()'))).toContain('not UTF-8');
});

test('leaves strings alone while it tidies', () => {
  expect(printed('@s\u00a0= constant [2 x i8] c"\u00a0"')).toBe('@s = constant [2 x i8] c"\\C2\\A0"\n');
});

test('does not take a mistyped first line for prose', () => {
  expect(printed(`declar void @g()\n${CLEAN}`)).toContain("did you mean 'declare'?");
});

describe('a lone function', () => {
  const LONE = `define float @f(ptr %p) #3 {
  %field = getelementptr %struct.S, ptr %p, i64 0, i32 2
  %x = call float @helper(ptr %field, ptr addrspace(3) @tile) #4, !dbg !12
  ret float %x
}`;

  test('gets what it lacks, with a note on each kind', () => {
    expect(printed(LONE)).toContain('declare float @helper(ptr, ptr addrspace(3))');
    expect(printed(LONE)).toContain('@tile = external addrspace(3) global [0 x i8]');
    expect(notes(LONE)).toEqual([
      'took missing attribute groups to be empty: #3, #4',
      'assumed definitions of missing types: %struct.S',
      'set aside uses of missing metadata: !12',
      'assumed declarations from their uses: @tile, @helper',
    ]);
  });

  test('gets no layout for a struct that it does not define', () => {
    const { module } = readSource(LONE);
    expect(() => module?.layout.allocSize(module.structs[0])).toThrow("paste that type's definition too");
  });

  test('from DXC gets the types, attributes and triple that DXIL fixes', () => {
    const text = printed(`define float @main(%dx.types.Handle %h) {
      %1 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %h, i32 0)
      %2 = extractvalue %dx.types.CBufRet.f32 %1, 3
      ret float %2
    }`);
    expect(text).toContain('target triple = "dxil-ms-dx"');
    expect(text).toContain('%dx.types.Handle = type { i8* }');
    expect(text).toContain('%dx.types.CBufRet.f32 = type { float, float, float, float }');
    expect(text).toContain('attributes #0 = { nounwind readonly }');
  });

  test('is not what a whole module with a slip is taken for', () => {
    const caller = 'define void @f() {\n  call void @hepler()\n  ret void\n}\n';
    expect(printed(`${caller}declare void @helper()`)).toContain("did you mean '@helper'?");
    expect(printed(`target triple = "amdgcn--"\n${caller}`)).toContain('is not defined or declared');
  });
});

test.each([
  ['#version 450\nvoid main() {}', /this is GLSL/],
  ['; SPIR-V\n               OpCapability Shader', /this is SPIR-V assembly.*open the whole module/],
  ['.version 7.0\n.target sm_80', /this is PTX/],
  ['module {\n  func.func @f() { return }\n}', /this is MLIR.*mlir-translate/],
  ['ps_5_0\ndcl_globalFlags refactoringAllowed\nret', /this is DXBC assembly/],
  ['__kernel void k(__global int *p) {}', /this is OpenCL C.*-emit-llvm/],
  [decodeText(Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35, 0x14)), /this is LLVM bitcode.*llvm-dis/],
  ['void main() { vec4 c = texture(s, uv); }', /is GLSL/],
  ['%5 = OpLoad %float %3', /is SPIR-V/],
  ['ld.param.u64 %rd1, [k_param_0];', /is PTX/],
  ['%0 = arith.addi %a, %b : i32', /is MLIR/],
])('names another language (%#)', (text, message) => {
  expect(notes(text)).toEqual([expect.stringMatching(message)]);
});
