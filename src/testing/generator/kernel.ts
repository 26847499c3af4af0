/**
 * Seeded amdgcn kernels with launches. Each ends, has no undefined behaviour and no race, and so has one right result.
 */
import { Random } from '../../compiler/support/random.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { calleeParameters, calleeTable, readLaunchValue } from './calls.ts';
import { ControlFlow } from './control-flow.ts';
import { FunctionWriter } from './function-writer.ts';
import { makePlan, type Feature, type Plan } from './plan.ts';
import { COUNTER_COUNT, Statements } from './statements.ts';

export interface GeneratorOptions {
  /** The workgroup's size. A few lanes are enough for IR passes, and run much faster than several waves. */
  readonly lanes?: number;
  readonly waveSize?: 32 | 64;
  /** Features to leave out. */
  readonly without?: readonly Feature[];
  /** The most branching constructs. Small kernels make readable failures. */
  readonly size?: number;
}

export interface GeneratedKernel {
  readonly source: string;
  readonly launch: Launch;
}

const INPUT_WORDS = 64;
const RESULT_WORDS = 4;
const SCRATCH_WORDS = 4;
const LDS_WORDS = 2;
const GLOBAL = 'ptr addrspace(1)';

export function generateKernel(seed: number, options: GeneratorOptions = {}): GeneratedKernel {
  const { lanes = 12, waveSize = 64, without = [], size = 14 } = options;
  const plan = makePlan(new Random(seed), without);
  const { random, features } = plan;
  const callees = features.has('calls') ? ['first', 'second', 'third'].slice(0, random.between(1, 3)) : [];
  const functions = callees.map((name, index) => writeCallee(plan, name, callees.slice(0, index)));
  functions.push(writeKernel(plan, lanes, callees, random.between(1, size)));
  const globals = features.has('lds') ? [`@lds = internal addrspace(3) global [${lanes * LDS_WORDS} x i32] undef`] : [];
  if (callees.length > 0 && features.has('indirect')) globals.push(calleeTable(callees));
  const parts = ['target triple = "amdgcn-amd-amdhsa"', ...globals, ...functions, [...plan.declarations].join('\n')];
  return { source: `${parts.join('\n\n')}\n`, launch: makeLaunch(random, lanes, waveSize) };
}

function makeLaunch(random: Random, lanes: number, waveSize: 32 | 64): Launch {
  const word = (): number => (random.chance(0.3) ? random.below(16) : random.word());
  const words = (length: number, make: () => number): { type: 'u32'; buffer: number[] } => ({
    type: 'u32',
    buffer: Array.from({ length }, make),
  });
  return {
    kernel: 'kernel',
    workgroupSize: [lanes, 1, 1],
    workgroups: [1, 1, 1],
    waveSize,
    args: [
      words(lanes * (RESULT_WORDS + SCRATCH_WORDS), () => 7),
      words(INPUT_WORDS, word),
      words(COUNTER_COUNT, () => 0),
      { type: 'u32', value: word() },
      { type: 'u32', value: word() },
    ],
    resources: {},
  };
}

function writeCallee(plan: Plan, name: string, callees: readonly string[]): string {
  const { random } = plan;
  const writer = new FunctionWriter();
  const statements = new Statements(plan, writer, { arrays: [], callees });
  statements.declare('i32', true, '%a');
  statements.declare('i32', false, '%b');
  statements.declare(random.pick(plan.types), false, '%b');
  if (plan.features.has('allocas') && random.chance(0.5)) statements.declareAlloca(random.pick([1, 2]));
  if (random.chance(0.6)) statements.declare('i32', false, readLaunchValue(plan, writer, statements.expressions));
  if (plan.features.has('flat')) {
    statements.surroundings.arrays.push({ pointer: '%cell', pointerType: 'ptr', words: 1 });
    statements.declareFlatView();
  }
  const writeReturn = (): void => writer.terminate(`ret i32 ${statements.digests(1)[0]}`, []);
  new ControlFlow(plan, writer, statements, writeReturn).write(random.between(1, 3));
  const attribute = random.pick(['', 'noinline ', 'alwaysinline ']);
  const head = `define ${random.pick(['internal ', 'internal ', ''])}i32 @${name}(${calleeParameters(plan)})`;
  return `${head} ${attribute}${plan.attributes} {\n${writer.finish()}\n}`;
}

function writeKernel(plan: Plan, lanes: number, callees: readonly string[], constructs: number): string {
  const { random, features } = plan;
  const writer = new FunctionWriter();
  const statements = new Statements(plan, writer, {
    arrays: [],
    callees,
    input: features.has('memory') ? { pointer: '%in', pointerType: GLOBAL, words: INPUT_WORDS } : undefined,
    counters: features.has('atomics') ? '%counters' : undefined,
  });
  const id = statements.expressions.call('i32', 'amdgcn.workitem.id.x', []);
  const results = writer.value(`getelementptr [${RESULT_WORDS + SCRATCH_WORDS} x i32], ${GLOBAL} %out, i32 ${id}`);
  const resultWord = (word: number): string => writer.value(`getelementptr i32, ${GLOBAL} ${results}, i32 ${word}`);

  declareVariables(plan, writer, statements, id);
  // A callee's flat pointer needs an array to lead to.
  if (features.has('memory') || (features.has('flat') && callees.length > 0)) {
    statements.surroundings.arrays.push({
      pointer: resultWord(RESULT_WORDS),
      pointerType: GLOBAL,
      words: SCRATCH_WORDS,
    });
  }
  if (features.has('allocas')) {
    for (let left = random.between(1, 3); left > 0; left--) statements.declareAlloca(random.pick([1, 1, 2, 4, 8]));
  }
  if (features.has('lds')) exchangeThroughLds(plan, writer, statements, id, lanes);
  if (features.has('pointers')) statements.declarePointer();
  if (features.has('flat')) statements.declareFlatView();

  const writeReturn = (): void => {
    statements.digests(RESULT_WORDS).forEach((digest, word) => {
      writer.effect(`store i32 ${digest}, ${GLOBAL} ${resultWord(word)}, align 4`);
    });
    writer.terminate('ret void', []);
  };
  new ControlFlow(plan, writer, statements, writeReturn).write(constructs);
  const parameters = `${GLOBAL} noalias %out, ${GLOBAL} noalias %in, ${GLOBAL} noalias %counters, i32 %a, i32 %b`;
  return `define amdgpu_kernel void @kernel(${parameters}) ${plan.attributes} {\n${writer.finish()}\n}`;
}

function declareVariables(plan: Plan, writer: FunctionWriter, statements: Statements, id: string): void {
  const { random } = plan;
  const loadInput = (uniform: boolean): string => {
    const offset = String(random.below(INPUT_WORDS));
    const index = uniform
      ? offset
      : writer.value(`and i32 ${writer.value(`add i32 ${id}, ${offset}`)}, ${INPUT_WORDS - 1}`);
    const address = writer.value(`getelementptr inbounds i32, ${GLOBAL} %in, i32 ${index}`);
    return writer.value(`load i32, ${GLOBAL} ${address}, align 4`);
  };
  statements.declare('i32', true, '%a');
  statements.declare('i32', false, loadInput(false));
  statements.declare('i1', false, loadInput(false));
  statements.declare(random.pick(plan.types), true, '%b');
  const count = plan.features.has('pressure') ? random.between(16, 40) : random.between(0, 5);
  const uniformShare = random.pick([0.2, 0.5, 0.8]);
  for (let declared = 0; declared < count; declared++) {
    const uniform = random.chance(uniformShare);
    statements.declare(random.pick(plan.types), uniform, loadInput(uniform));
  }
}

/** Each lane fills its own words of LDS and, after a barrier, takes over its neighbour's. */
function exchangeThroughLds(
  plan: Plan,
  writer: FunctionWriter,
  statements: Statements,
  id: string,
  lanes: number,
): void {
  const pointerType = 'ptr addrspace(3)';
  const wordsOf = (lane: string): string =>
    writer.value(`getelementptr [${LDS_WORDS} x i32], ${pointerType} @lds, i32 ${lane}`);
  statements.declareArray({ pointer: wordsOf(id), pointerType, words: LDS_WORDS });
  plan.declarations.add('declare void @llvm.amdgcn.s.barrier()');
  writer.effect('fence syncscope("workgroup") release');
  writer.effect('call void @llvm.amdgcn.s.barrier()');
  writer.effect('fence syncscope("workgroup") acquire');
  const pointer = wordsOf(writer.value(`sub i32 ${lanes - 1}, ${id}`));
  statements.surroundings.arrays.splice(-1, 1, { pointer, pointerType, words: LDS_WORDS });
}
