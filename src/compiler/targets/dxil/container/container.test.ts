import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fileText } from '../../../../engine/paste/file-text.ts';
import { decodeText, readSource } from '../../../../engine/paste/read-source.ts';
import { parseIr } from '../../../../testing/ir/text.ts';
import { shaderFile } from '../../../../testing/product/pastes.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { printModule } from '../../../text/printer.ts';
import { containerDigest } from './digest.ts';
import { containerParts, DIGEST_END, readContainer } from './read.ts';
import { writeContainer } from './write.ts';

const bytesOf = (name: string) => Uint8Array.from(shaderFile(`${name}.dxil`).bytes);
const moduleOf = (name: string) => parseIr(decodeText(shaderFile(`${name}.ll`).bytes));

/** Bitcode does not keep the order in which struct types are printed. */
function textOf(module: Module) {
  module.structs = [];
  return printModule(module);
}

describe.each(['compact.cs', 'point_lights.ps', 'skinning.vs'])('%s', (name) => {
  it('reads as DXC disassembles it', () => {
    expect(textOf(readContainer(bytesOf(name)))).toBe(textOf(moduleOf(name)));
  });

  it("is written with DXC's own parts, byte for byte", () => {
    const written = writeContainer(moduleOf(name));
    const [ours, theirs] = [written, bytesOf(name)].map(containerParts);
    for (const part of ['SFI0', 'ISG1', 'OSG1', 'PSV0'])
      expect([part, ours.get(part)]).toEqual([part, theirs.get(part)]);
    expect(textOf(readContainer(written))).toBe(textOf(moduleOf(name)));
  });

  it('has the digest that DXC gave it', () => {
    const bytes = bytesOf(name);
    expect(containerDigest(bytes.subarray(DIGEST_END))).toEqual([...bytes.subarray(4, DIGEST_END)]);
  });
});

describe('a file that is not a sound container', () => {
  const sound = bytesOf('compact.cs');
  const edited = (edit: (bytes: Uint8Array) => void) => {
    const bytes = sound.slice();
    edit(bytes);
    return () => fileText(bytes);
  };

  it('is called cut, corrupt or old', () => {
    expect(() => fileText(sound.subarray(0, 1000))).toThrow(/cut short/);
    expect(edited((bytes) => bytes.fill(0xff, 32, 36))).toThrow(/corrupt/);
    const programName = containerParts(sound).get('DXIL')!.byteOffset - 8;
    expect(edited((bytes) => bytes.set(new TextEncoder().encode('SHEX'), programName))).toThrow(/DXBC shader/);
  });

  it('ends in a result or a clear error, whatever byte is damaged', () => {
    const program = containerParts(sound).get('DXIL')!;
    const damage = fc.tuple(fc.nat(program.length - 1), fc.integer({ min: 1, max: 255 }));
    fc.assert(
      fc.property(damage, ([at, bits]) => {
        try {
          const { module, diagnostics } = readSource(edited((bytes) => (bytes[program.byteOffset + at] ^= bits))());
          return module !== undefined || diagnostics.length > 0;
        } catch (error) {
          return error instanceof InputError;
        }
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});
