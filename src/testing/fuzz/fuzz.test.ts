import { describe, expect, test } from 'vitest';
import { cycleInfo } from '../../compiler/analysis/loops.ts';
import { calledFunction } from '../../compiler/ir/calls.ts';
import { poisonConstant } from '../../compiler/ir/constants.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { Flag } from '../../compiler/ir/opcodes.ts';
import { removeIncomingWhere } from '../../compiler/ir/phi.ts';
import { subnormalModes, SUBNORMALS_KEPT } from '../../compiler/ir/subnormal-modes.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { schedule } from '../../compiler/pass/pass.ts';
import { generateKernel } from '../generator/kernel.ts';
import { parseIr } from '../ir/text.ts';
import { backendTrials, passTrials } from './campaigns.ts';
import { reduceTrial } from './reduce.ts';
import { referenceFor, runTrial, type Trial } from './trial.ts';

const seeds = (from: number, count: number) => Array.from({ length: count }, (_, index) => from + index);
const SLOW = 120_000;

function failures(trialsFor: typeof passTrials, from: number, count: number) {
  return seeds(from, count).flatMap((seed) => {
    const trials = trialsFor(seed, { size: 6 });
    const reference = referenceFor(trials[0]);
    return trials.map((trial) => ({ seed, ...runTrial(trial, reference) })).filter(({ mark }) => mark !== 'same');
  });
}

test.each([0, 50, 100, 150])('no pass changes the result of 50 kernels from seed %i', { timeout: SLOW }, (from) => {
  expect(failures(passTrials, from, 50)).toEqual([]);
});

test.each([0, 20])('our assembly agrees with the interpreter on 20 kernels from seed %i', { timeout: SLOW }, (from) => {
  expect(failures(backendTrials, from, 20)).toEqual([]);
});

describe('the generator', () => {
  const functions = seeds(0, 100).flatMap((seed) => parseIr(generateKernel(seed).source).definitions());
  const castsFrom = (inst: Instruction, space: number) =>
    inst.is('addrspacecast') && addressSpaceOf(inst.operand(0).type) === space;
  const hasTwins = (inst: Instruction) => new Set(inst.successors()).size < inst.successors().length;

  test.each<[string, (fn: Func) => boolean]>([
    ['irreducible cycles', (fn) => cycleInfo(fn).all.some((cycle) => !cycle.isReducible)],
    ['switches with twin edges', (fn) => fn.instructions().some((inst) => inst.opcode === 'switch' && hasTwins(inst))],
    ['several exits', (fn) => fn.instructions().filter((inst) => inst.opcode === 'ret').length > 1],
    ['indirect calls', (fn) => fn.instructions().some((inst) => inst.is('call') && !calledFunction(inst))],
    ['flat pointers to private memory', (fn) => fn.instructions().some((inst) => castsFrom(inst, 5))],
    ['flat pointers to LDS', (fn) => fn.instructions().some((inst) => castsFrom(inst, 3))],
    ['volatile accesses', (fn) => fn.instructions().some((inst) => inst.hasFlag(Flag.volatile))],
    ['denormal modes', (fn) => subnormalModes(fn) !== SUBNORMALS_KEPT],
    [
      'phis of i1',
      (fn) => fn.instructions().some(({ opcode, type }) => opcode === 'phi' && type.kind === 'int' && type.bits === 1),
    ],
  ])('makes %s', (_, has) => expect(functions.filter(has).length).toBeGreaterThan(3));
});

describe('bugs planted on purpose', () => {
  const BUGS: Record<string, (inst: Instruction) => void> = {
    'a signed comparison made unsigned': (inst) => {
      if (inst.is('icmp') && inst.data.predicate === 'slt') inst.update({ predicate: 'ult' });
    },
    'an unearned nsw': (inst) => {
      if (inst.opcode === 'sub') inst.setFlags(Flag.nsw);
    },
    'poison on the last edge of a wide phi': (inst) => {
      if (inst.opcode === 'phi' && inst.operandCount > 3)
        inst.setOperand(inst.operandCount - 1, poisonConstant(inst.type));
    },
    'the entries of twin edges merged into one': (inst) => {
      if (inst.is('phi')) removeIncomingWhere(inst, (block, index) => inst.data.blocks.indexOf(block) < index);
    },
    'a loop counter read one iteration early after the loop': (inst) => {
      if (inst.opcode !== 'add' || !inst.block.name.startsWith('latch')) return;
      for (const use of inst.uses())
        if (use.user.block.name.startsWith('exit') && use.user.opcode !== 'phi') use.set(inst.operand(0));
    },
    'a store dropped in a switch case': (inst) => {
      if (inst.opcode === 'store' && inst.block.name.startsWith('case')) inst.erase();
    },
  };

  function firstCatch(name: string): Trial | undefined {
    const run = (fn: Func) => fn.instructions().forEach(BUGS[name]);
    const passes = [schedule({ name: 'planted', summary: name, explanation: name, unit: 'function', run })];
    for (const seed of seeds(0, 100)) {
      const trial = { ...generateKernel(seed), request: { target: 'none', passes }, runsEachStep: true };
      if (runTrial(trial).mark === 'differs') return trial;
    }
    return undefined;
  }

  test.each(Object.keys(BUGS))('%s is found within 100 kernels', { timeout: SLOW }, (name) => {
    expect(firstCatch(name)).toBeDefined();
  });

  test('a failure is reduced to a few lines that still fail', { timeout: SLOW }, () => {
    const trial = firstCatch('an unearned nsw')!;
    const reduced = reduceTrial(trial, runTrial(trial));
    expect(runTrial(reduced).mark).toBe('differs');
    expect(
      parseIr(reduced.source)
        .definitions()
        .flatMap((fn) => fn.instructions()).length,
    ).toBeLessThan(20);
  });
});
