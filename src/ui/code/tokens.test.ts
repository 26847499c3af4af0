import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokenize } from './tokens.ts';

function coloured(line: string) {
  const tokens = tokenize(line).filter(({ kind }) => kind !== 'plain');
  return tokens.map(({ start, end, kind }) => `${kind}:${line.slice(start, end)}`).join(' ');
}

test.each([
  [
    '  %x = tail call i32 @"a;b"(i1 true), !dbg !7 ; why',
    'opcode:tail opcode:call type:i32 global:@"a;b" type:i1 number:true meta:!dbg meta:!7 comment:; why',
  ],
  ['  br label %"7 up"', 'opcode:br type:label label:%"7 up"'],
  ['  %3:vgpr_32 = V_ADD_U32_e64 $vgpr0, 4', 'opcode:V_ADD_U32_e64 number:4'],
  ['\tglobal_load_dword v1, v[2:3], s[0:1] offset:-16', 'opcode:global_load_dword word:offset number:-16'],
  ['.LBB0_2: ; %Flow', 'label:.LBB0_2: comment:; %Flow'],
])('colours %s', (line, expected) => {
  expect(coloured(line)).toBe(expected);
});

test('the tokens of any line spell that line', () => {
  const property = fc.property(fc.string({ maxLength: 60 }), (line) => {
    expect(
      tokenize(line)
        .map(({ start, end }) => line.slice(start, end))
        .join(''),
    ).toBe(line);
  });
  fc.assert(property, { seed: 1 });
});
