// The documented limits, from both sides. Nesting is in parser.test.ts, and links are in formats.test.ts.

import { describe, expect, test } from 'vitest';
import { runPipeline } from '../compiler/pass/driver.ts';
import { interpret } from '../exec/simt/interpret.ts';
import { emulate } from '../exec/wave/emulate.ts';
import { MAX_DUMP_BYTES, MAX_SOURCE_BYTES } from '../protocol/index.ts';
import { compileToGcn } from '../testing/amdgpu/compile.ts';
import { launchOf } from '../testing/ir/behaviour.ts';
import { parseIr } from '../testing/ir/text.ts';
import { chainOfBlocks } from '../testing/ir/large-inputs.ts';
import { available, openSession } from '../testing/product/session.ts';
import { openFiles } from './open-files.ts';
import { readSource } from './paste/read-source.ts';
import { planFor, startProgram } from './plan.ts';
import { selectablePasses } from './registry.ts';
import { completeLaunch } from './run/launches.ts';
import { drawCfg } from './views/drawing.ts';

const SMALL = chainOfBlocks(2);
const LAUNCH = launchOf({
  workgroupSize: [1, 1, 1],
  args: [
    { type: 'i32', buffer: [0] },
    { type: 'i32', value: 1 },
    { type: 'i32', value: 2 },
  ],
});

function openPadded(text: string, size: number) {
  const bytes = Buffer.alloc(size, ';');
  bytes.write(text);
  return openFiles([{ name: 'padded', bytes }]);
}

test('a source may be 32 MB', async () => {
  expect(readSource(SMALL.padEnd(MAX_SOURCE_BYTES, ';')).diagnostics).toEqual([]);
  expect(readSource(SMALL.padEnd(MAX_SOURCE_BYTES + 1, ';')).diagnostics[0].message).toContain('32 MB');
  expect(available(await openPadded(SMALL, MAX_SOURCE_BYTES)).kind).toBe('source');
  expect(await openPadded(SMALL, MAX_SOURCE_BYTES + 1)).toEqual({ unavailable: expect.stringContaining('32 MB') });
});

test('a dump may be 512 MB', async () => {
  const dump = `*** IR Dump After A ***\n${SMALL}*** IR Dump After B ***\n${SMALL}`;
  expect(available(await openPadded(dump, MAX_DUMP_BYTES)).kind).toBe('dump');
  const tooLarge = await openFiles([{ name: 'dump', bytes: new Uint8Array(MAX_DUMP_BYTES + 1) }]);
  expect(tooLarge).toEqual({ unavailable: expect.stringContaining('512 MB') });
});

test.each([
  ['the interpreter', (stepBudget?: number) => interpret(parseIr(SMALL), { ...LAUNCH, stepBudget })],
  ['the emulator', (stepBudget?: number) => emulate(compileToGcn(SMALL), { ...LAUNCH, stepBudget })],
])('%s may use its whole step budget', (_, run) => {
  const { steps } = run();
  expect(run(steps).steps).toBe(steps);
  expect(() => run(steps - 1)).toThrow(`${steps - 1} steps`);
});

describe('huge values', () => {
  const copying = (type: string) =>
    `define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n%v = load ${type}, ptr addrspace(1) %p\nstore ${type} %v, ptr addrspace(1) null\nret void\n}`;

  test('a vector may have 65,536 elements and 2^23 bits', () => {
    expect(readSource(copying('<65536 x i128>')).diagnostics).toEqual([]);
    expect(readSource(copying('<65537 x i8>')).diagnostics[0].message).toContain('65536 elements');
    expect(readSource(copying('<65536 x i129>')).diagnostics[0].message).toContain('8388608 bits');
  });

  test.each([
    ['[100000000 x i32]', '8192 elements'],
    ['<8193 x i8>', '8192 elements'],
    ['<4097 x i64>', '262144 bits'],
  ])('the backend refuses %s', (type, limit) => {
    expect(() => compileToGcn(copying(type))).toThrow(limit);
  });

  test('an initializer of a million bytes in one integer is refused', () => {
    const text = `@g = addrspace(1) global i8388608 -1\n${SMALL}`;
    expect(() => compileToGcn(text)).toThrow('262144 bits');
    expect(() => interpret(parseIr(text), LAUNCH)).toThrow('262144 bits');
  });
});

test('a launch may have 2^24 work-items', () => {
  expect(launchOf({ workgroupSize: [64, 1, 1], workgroups: [512, 512, 1] }).workgroups).toEqual([512, 512, 1]);
  expect(() => launchOf({ workgroupSize: [64, 1, 1], workgroups: [512, 513, 1] })).toThrow('16777216 work-items');
  const launch = launchOf({ workgroups: [2 ** 20, 1, 1] });
  expect(() => completeLaunch(parseIr(SMALL), { launch })).toThrow('16777216 work-items');
});

describe('a long chain of blocks overflows no stack', () => {
  test('when 100,000 are read, printed, run, compared and drawn', async () => {
    const { engine } = await openSession(chainOfBlocks(100_000));
    const comparison = { step: 0, base: null, function: 'chain' };
    const cfg = available(engine.cfg(comparison));
    const drawing = available(
      drawCfg(cfg, { ...comparison, namesOnly: true, around: null, foldedLoops: [], revealed: [] }),
    );
    expect(drawing.blocks.length + drawing.omitted).toBe(100_002);
    const run = available(await engine.run({ ...comparison, launch: JSON.stringify(LAUNCH), budget: 300_000 }));
    expect(run.buffers[0].after).toEqual(['200001']);
  });

  // No function has frames so small that the stack holds this many.
  const DEEPER_THAN_THE_STACK = 15_000;

  test('in any pass', () => {
    let module = parseIr(chainOfBlocks(DEEPER_THAN_THE_STACK));
    for (const pass of selectablePasses()) {
      const plan = planFor(module, { target: 'none', passes: [{ pass, parameters: [] }] });
      const { version } = module.definitions()[0];
      // A pass may refuse the function, as those of other targets do. It may not crash on it.
      const failures = [...runPipeline(startProgram(module, plan), plan.passes, plan.options)].map(
        ({ failure }) => failure,
      );
      expect(
        failures.filter((failure) => failure?.bug),
        pass.name,
      ).toEqual([]);
      if (module.definitions()[0].version !== version) module = parseIr(chainOfBlocks(DEEPER_THAN_THE_STACK));
    }
  });

  test('in the backend', () => {
    expect(compileToGcn(chainOfBlocks(DEEPER_THAN_THE_STACK), { optLevel: 0 })).toContain('s_endpgm');
  });
});
