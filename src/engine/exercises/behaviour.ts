/**
 * Whether an answer computes what a reference does, judged as bisect judges a pass: it may define what was poison, and
 * an input on which the reference faults counts for nothing. Unlike a pass, it is also run with other choices for
 * `freeze` and another order of lanes, so that it cannot be right by luck.
 */
import type { Func } from '../../compiler/ir/function.ts';
import { printType } from '../../compiler/text/printer.ts';
import { defined } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { Random } from '../../compiler/support/random.ts';
import { formatLaunch } from '../../exec/launch/format-launch.ts';
import { valueElements, volume, type Launch } from '../../exec/launch/launch.ts';
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import { describeBuffer, type RunResult } from '../../exec/launch/results.ts';
import { describeFailure, RunError } from '../../exec/launch/run-error.ts';
import { isKernel } from '../../exec/simt/entry.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import type { Latitude } from '../../exec/simt/latitude.ts';
import type { Assessment } from '../../protocol/index.ts';
import { writtenBuffers } from '../bisect/observations.ts';
import { Reference } from '../bisect/reference.ts';
import { functionsReached } from '../bisect/subjects.ts';
import { Pacer } from '../pacer.ts';
import { launchForSteps } from '../run/launches.ts';
import { code, right, Uncheckable } from './assessment.ts';
import { describeDifference, describeInput } from './difference.ts';
import { definitionIn, type Program } from './program.ts';
import { constantsIn, trialsFrom } from './trials.ts';

/** An input that takes the reference longer is left out. */
const REFERENCE_STEPS = 5000;
/** Enough for `Reference` to call a run endless. */
const ANSWER_STEPS = 100_000 + 100 * REFERENCE_STEPS;
/** Steps times lanes, over all runs. No more inputs are tried once it is spent. */
const TOTAL_WORK = 3_000_000;

type Choices = Pick<Latitude, 'varies' | 'direction'>;

const OTHER_FREEZES: readonly Choices[] = ([-1, 0, 0] as const).map((direction) => ({ varies: 'freeze', direction }));
const OTHER_ORDER: Choices = { varies: 'order', direction: 0 };

interface Subject extends Program {
  /** In a copy of the input. */
  readonly fn: Func;
}

export async function compareBehaviour(
  referenceProgram: Program,
  answerProgram: Program,
  pageLaunch: string | null,
  tolerance: number,
): Promise<Assessment> {
  const [reference, answer] = [referenceProgram, answerProgram].map((program): Subject => ({
    ...program,
    fn: defined(definitionIn(program.compilation.readModule(), program.name), 'the function of an exercise'),
  }));
  checkSignature(reference, answer);
  const comparison = new Comparison(reference, answer);
  const pacer = new Pacer();
  for (const launch of comparison.launches(pageLaunch, tolerance)) {
    const failure = comparison.attempt(launch);
    if (failure) return { ...failure, launch: formatLaunch({ ...launch, waveSize: undefined }) };
    if (comparison.work > TOTAL_WORK) break;
    if (pacer.isDue) await pacer.pause();
  }
  return comparison.conclude();
}

/** An answer may add arguments at the end, such as a pointer to store to. */
function checkSignature({ title, fn }: Subject, answer: Subject): void {
  const typesOf = ({ functionType, arguments: args }: Func): string[] =>
    [functionType.result, ...args.map(({ type }) => type)].map((type) => printType(type));
  const [wanted, found] = [fn, answer.fn].map(typesOf);
  if (wanted.every((type, at) => type === found[at])) return;
  const signature = code(`${wanted[0]} (${wanted.slice(1).join(', ')})`);
  throw new Uncheckable(`To be compared with ${title}, the function must be ${signature}. More arguments may follow.`);
}

class Comparison {
  work = 0;
  private readonly reference: Subject;
  private readonly answer: Subject;
  private readonly referenceLaunch: Launch;
  private readonly answerLaunch: Launch;
  private readonly choices: readonly Choices[];
  private agreements = 0;
  /** Why the reference first failed to run. */
  private obstacle: string | undefined;
  /** Why an input that the reference ran on could not be judged. */
  private doubt: string | undefined;

  constructor(reference: Subject, answer: Subject) {
    this.reference = reference;
    this.answer = answer;
    [this.referenceLaunch, this.answerLaunch] = [reference, answer].map(({ steps, name }) =>
      launchForSteps(steps, { kernel: name }),
    );
    const instructions = functionsReached(answer.fn).flatMap((fn) => fn.instructions());
    this.choices = instructions.some(({ opcode }) => opcode === 'freeze') ? OTHER_FREEZES : [];
  }

  /** Each is the answer's. The reference takes as many of its arguments as it has. */
  *launches(pageLaunch: string | null, tolerance: number): Generator<Launch> {
    const { steps, name, fn } = this.reference;
    const forAnswer = (launch: Launch): Launch => ({
      ...launch,
      kernel: this.answerLaunch.kernel,
      shader: this.answerLaunch.shader,
      args: [...launch.args, ...this.answerLaunch.args.slice(launch.args.length)],
      resources: { ...this.answerLaunch.resources, ...launch.resources },
      expect: undefined,
      tolerance: tolerance || undefined,
    });
    const given = pageLaunch === null ? undefined : parseLaunch(pageLaunch);
    // A picture's step budget is for each of its waves, so nothing would bound the whole.
    if (given && !given.draw) yield forAnswer(launchForSteps(steps, { launch: given, kernel: name }));
    const seeded = forAnswer(this.referenceLaunch);
    const lanes = volume(seeded.workgroupSize ?? [1, 1, 1]);
    const base = knowsItsLane(fn) || seeded.shader ? seeded : inOneLane(seeded, lanes);
    // More lanes than Run shows, whose results could have been copied into a table.
    const wider: Launch[] = isKernel(fn) && !seeded.shader ? [{ ...seeded, workgroupSize: [2 * lanes, 1, 1] }] : [];
    const [first, ...others] = trialsFrom(base, constantsIn([this.answer.fn.module, fn.module]));
    yield* [first, ...wider, ...others];
  }

  /** Undefined unless the answer is wrong on this input. */
  attempt(launch: Launch): Assessment | undefined {
    const { fn, title } = this.reference;
    const lanes = volume(launch.workgroupSize ?? [1, 1, 1]);
    const reference = this.runReference(launch, lanes);
    if (!reference) return undefined;
    const written = writtenBuffers(reference.result);
    for (const [seed, choices] of [undefined, ...this.choices, ...(lanes > 1 ? [OTHER_ORDER] : [])].entries()) {
      let result: RunResult | undefined;
      const latitude = choices && { ...choices, random: new Random(seed) };
      const { mark, reason, cell } = reference.judge(
        ({ stepBudget }) => (result = interpret(this.answer.fn.module, { ...launch, stepBudget }, { latitude })),
      );
      this.work += lanes * (result?.steps ?? REFERENCE_STEPS);
      if (mark === 'differs') {
        const expected = { title, result: reference.result };
        const text =
          cell && result
            ? describeDifference(fn, launch, cell, expected, { title: this.answer.title, result })
            : `${describeInput(fn, launch, 0)}, ${title} runs to its end, and ${this.answer.title} goes wrong: ${reason}.`;
        return { outcome: 'wrong', text: choices ? `${text} ${BY_CHOICE[choices.varies]}` : text };
      }
      const sizeIn = (run: RunResult | undefined, key: string): number | undefined =>
        run?.buffers.get(key)?.region.size;
      const lost = written.find((key) => sizeIn(result, key) !== sizeIn(reference.result, key));
      if (mark === 'unknown' || lost !== undefined) {
        this.doubt ??= reason ?? `${describeBuffer(lost ?? '')} is not among its results, or has another size`;
        return undefined;
      }
    }
    if (written.length > 0) this.agreements++;
    return undefined;
  }

  conclude(): Assessment {
    const { title } = this.reference;
    if (this.doubt) throw new Uncheckable(`The results could not be compared with those of ${title}: ${this.doubt}.`);
    if (this.agreements === 0) {
      const reason = this.obstacle ?? 'it returns and stores nothing';
      throw new Uncheckable(`There are no results of ${title} to compare with: ${reason}.`);
    }
    const inputs = this.agreements === 1 ? 'the one input that was' : `all ${this.agreements} inputs that were`;
    return right(`It agrees with ${title} on ${inputs} tried.`);
  }

  private runReference(launch: Launch, lanes: number): Reference | undefined {
    const { fn } = this.reference;
    const { kernel, shader, resources } = this.referenceLaunch;
    const own = {
      ...launch,
      kernel,
      shader,
      args: launch.args.slice(0, fn.arguments.length),
      resources: Object.fromEntries(Object.entries(launch.resources).filter(([key]) => key in resources)),
    };
    try {
      this.work += lanes * interpret(fn.module, { ...own, stepBudget: REFERENCE_STEPS }).steps;
      return new Reference(() => fn.module, { ...own, stepBudget: ANSWER_STEPS });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof RunError && error.kind === 'step-budget') this.work += lanes * REFERENCE_STEPS;
      this.obstacle ??= describeFailure(error);
      return undefined;
    }
  }
}

const BY_CHOICE: Partial<Record<Latitude['varies'], string>> = {
  freeze: 'That is because `freeze` may pick any value for poison, and not only the 0 that Run shows.',
  order: 'That happens when the lanes run in another order than Run shows.',
};

function knowsItsLane(fn: Func): boolean {
  return functionsReached(fn).some((each) => isKernel(each) || /^(llvm\.(amdgcn|dx)|dx\.op)\./.test(each.name));
}

/** One input at a time, so that a lane on which the reference faults does not take the others with it. */
function inOneLane(launch: Launch, lanes: number): Launch {
  const args = launch.args.map((argument) => {
    if (!('value' in argument) || !argument.perLane) return argument;
    const all = valueElements(argument);
    const own = all.slice(0, Math.ceil(all.length / lanes));
    return { type: argument.type, value: own.length === 1 ? own[0] : own };
  });
  return { ...launch, workgroupSize: [1, 1, 1], args };
}
