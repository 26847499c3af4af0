import { expect, test } from 'vitest';
import { parseIr } from '../../../testing/ir/text.ts';
import { printModule } from '../../text/printer.ts';
import type { Module } from '../module.ts';
import type { BufferField } from './interface.ts';
import { declaredInterface, declareInterface } from './metadata.ts';

const SOURCE = `
@lights = external constant target("dx.CBuffer", { float })
@images = external constant [0 x target("dx.Texture", <4 x float>, 1, 0, 0, 2)]
define void @main() {
  ret void
}`;

function describe(module: Module): Parameters<typeof declareInterface>[1] {
  const [lights, images] = module.variables;
  const dimensions = [{ length: 3, stride: 80 }];
  const fields: BufferField[] = [
    { name: 'all[].m', scalar: 'f32', offset: 16, rows: 3, columns: 4, orientation: 'row_major', dimensions },
  ];
  return {
    stage: 'pixel',
    model: { major: 6, minor: 6 },
    entry: module.definitions()[0],
    waveSizes: { least: 16, most: 64, preferred: 32 },
    hasNative16BitTypes: true,
    hasEarlyDepth: true,
    subnormals: 'ftz',
    inputs: [{ semantic: 'TexCoord', index: 2, scalar: 'f16', rows: 2, columns: 3, modifiers: ['centroid'] }],
    outputs: [{ semantic: 'SV_Target', index: 0, scalar: 'u32', rows: 1, columns: 4 }],
    resources: [
      {
        variable: images,
        name: 'images',
        register: 0,
        space: 2,
        isGloballyCoherent: true,
        normalisation: 'unorm',
      },
      { variable: lights, name: '$Globals', register: undefined, space: 0, fields },
    ],
  };
}

const byName = (value: unknown) =>
  JSON.parse(JSON.stringify(value, (key, each) => (['entry', 'variable'].includes(key) ? each.name : each)));

test('an interface survives printing and reading', () => {
  const module = parseIr(SOURCE);
  declareInterface(module, describe(module));
  const read = declaredInterface(parseIr(printModule(module)));
  expect(byName(read)).toMatchObject(byName(describe(module)));
  expect(read?.resources[1].register).toBeUndefined();
});

test("a varying keeps its place in the front end's source", () => {
  const module = parseIr(SOURCE);
  const shader = describe(module);
  const span = { file: 'common.hlsli', line: 7, column: 3 };
  declareInterface(module, { ...shader, inputs: [{ ...shader.inputs[0], span }] });
  expect(declaredInterface(module)?.inputs[0].span).toEqual(span);
});
