/** Straight-line code: assignments, memory accesses and calls. Lanes never race, so results do not depend on timing. */
import type { Random } from '../../compiler/support/random.ts';
import { pickCallee } from './calls.ts';
import { Expressions } from './expressions.ts';
import type { FunctionWriter, Variable } from './function-writer.ts';
import type { Plan } from './plan.ts';

/** Words that one lane may read and write as it likes. Their count is a power of two. */
export interface LaneArray {
  readonly pointer: string;
  readonly pointerType: string;
  readonly words: number;
}

/** What a function's code may touch besides its variables. */
export interface Surroundings {
  readonly arrays: LaneArray[];
  /** Read-only words that all lanes share. */
  readonly input?: LaneArray;
  /** Words that all lanes share and only update atomically. */
  readonly counters?: string;
  /** Functions from `calleeParameters` to an i32. */
  readonly callees: readonly string[];
}

interface RoamingPointer {
  readonly pointer: Variable;
  readonly targets: readonly LaneArray[];
}

const SCOPES = ['wavefront', 'workgroup', 'agent', 'one-as'];
const COMMUTING_ATOMICS = ['add', 'xor', 'umax', 'min'];
export const COUNTER_COUNT = COMMUTING_ATOMICS.length;

export class Statements {
  readonly expressions: Expressions;
  readonly surroundings: Surroundings;
  private readonly plan: Plan;
  private readonly random: Random;
  private readonly writer: FunctionWriter;
  /** Records the blocks that a lane went through, so that a wrong edge shows in the result. */
  private readonly path: Variable = { type: 'i32' };
  private readonly perhapsPoison: Variable = { type: 'i32' };
  private readonly isSet: Variable = { type: 'i1' };
  private roaming: RoamingPointer | undefined;

  constructor(plan: Plan, writer: FunctionWriter, surroundings: Surroundings) {
    this.plan = plan;
    this.random = plan.random;
    this.writer = writer;
    this.surroundings = surroundings;
    this.expressions = new Expressions(plan, writer);
    writer.initialise(this.path, '1');
    writer.initialise(this.perhapsPoison, this.random.pick(['poison', 'undef']));
    writer.initialise(this.isSet, 'false');
  }

  /** Adds a variable that starts as an i32 made into its type. */
  declare(type: string, uniform: boolean, seed: string): void {
    const variable = { type, uniform };
    this.writer.assign(variable, this.expressions.convert(seed, 'i32', type));
    this.expressions.variables.push(variable);
  }

  /** Adds a stack slot of one word, which can be promoted, or an array. */
  declareAlloca(words: number): void {
    const pointer = this.writer.value(`alloca ${words === 1 ? 'i32' : `[${words} x i32]`}, align 4, addrspace(5)`);
    this.declareArray({ pointer, pointerType: 'ptr addrspace(5)', words });
  }

  declareArray(array: LaneArray): void {
    for (let word = 0; word < array.words; word++) {
      this.store(array, this.address(array, 'i32', String(word)), 'i32', this.expressions.make('i32', false, 0));
    }
    this.surroundings.arrays.push(array);
  }

  /** Adds a pointer variable, which starts at one of the arrays declared so far and may move to another. */
  declarePointer(): void {
    const { arrays } = this.surroundings;
    if (arrays.length === 0) return;
    const type = this.plan.features.has('flat') ? 'ptr' : this.random.pick(arrays).pointerType;
    this.roaming = {
      pointer: { type },
      targets: arrays.filter(({ pointerType }) => type === 'ptr' || pointerType === type),
    };
    this.repoint(this.roaming);
  }

  /** Adds a flat pointer to one of two arrays. Only at run time is it known which kind of memory that is. */
  declareFlatView(): void {
    const { random, writer } = this;
    const { arrays } = this.surroundings;
    if (arrays.length === 0) return;
    const choices = [random.pick(arrays), random.pick(arrays)];
    const [first, second] = choices.map((array) => this.asFlat(array));
    const pointer = writer.value(
      `select i1 ${this.expressions.variable('i1', random.chance(0.5))}, ptr ${first}, ptr ${second}`,
    );
    arrays.push({ pointer, pointerType: 'ptr', words: Math.min(...choices.map(({ words }) => words)) });
  }

  /** Reads the input at an index that grows with a loop's counter, which must be small. */
  stride(counter: string): void {
    const { random, writer } = this;
    const uniform = random.chance(0.5);
    const start = writer.value(`and i32 ${this.expressions.variable('i32', uniform)}, 31`);
    const scaled = writer.value(`mul nsw i32 ${counter}, ${random.between(1, 4)}`);
    const index = this.expressions.convert(writer.value(`add nsw i32 ${scaled}, ${start}`), 'i32', 'i64');
    this.absorbInput(index, 'i64', uniform);
  }

  /** Reads the input, if there is one, at an index that is within it. */
  absorbInput(index: string, indexType: string, uniform: boolean): void {
    const { writer } = this;
    const { input } = this.surroundings;
    if (!input) return;
    const base = `${input.pointerType} ${input.pointer}`;
    const address = writer.value(`getelementptr inbounds i32, ${base}, ${indexType} ${index}`);
    this.absorb(writer.value(`load i32, ${input.pointerType} ${address}, align 4`), uniform);
  }

  /** Writes a test, and gives what writes an operation that is undefined wherever the test fails. */
  guarded(uniform: boolean): { condition: string; write: () => void } {
    const { random, writer, expressions } = this;
    const { input } = this.surroundings;
    if (input && random.chance(0.5)) {
      const index = writer.value(`and i32 ${expressions.variable('i32', uniform)}, ${2 * input.words - 1}`);
      const address = this.address(input, 'i32', index);
      return {
        condition: writer.value(`icmp ult i32 ${index}, ${input.words}`),
        write: () => this.absorb(writer.value(`load i32, ${input.pointerType} ${address}, align 4`), uniform),
      };
    }
    const [dividend, divisor] = [
      expressions.variable('i32', uniform),
      writer.value(`and i32 ${expressions.variable('i32', uniform)}, 3`),
    ];
    return {
      condition: writer.value(`icmp ne i32 ${divisor}, 0`),
      write: () => this.absorb(writer.value(`udiv i32 ${dividend}, ${divisor}`), uniform),
    };
  }

  /** Writes a few statements, or sometimes none, since empty blocks are what CFG passes remove. */
  fill(): void {
    if (this.random.chance(0.2)) return;
    if (this.random.chance(0.6)) {
      const scaled = this.writer.value(`mul i32 ${this.writer.read(this.path)}, 31`);
      this.writer.assign(this.path, this.writer.value(`add i32 ${scaled}, ${this.writer.blocks.length}`));
    }
    for (let left = this.random.between(0, 3); left > 0; left--) this.statement();
  }

  /** A few i32 values that between them depend on the path taken and on every variable. */
  digests(count: number): string[] {
    const { expressions, writer } = this;
    const values = expressions.variables.map((variable) => expressions.digest(writer.read(variable), variable.type));
    for (const array of this.surroundings.arrays) values.push(this.load(array, false));
    const digests = [writer.read(this.path)];
    values.forEach((value, index) => {
      const slot = (index + 1) % count;
      const scaled = slot < digests.length ? writer.value(`mul i32 ${digests[slot]}, 33`) : undefined;
      digests[slot] = scaled ? writer.value(`xor i32 ${scaled}, ${value}`) : value;
    });
    return digests;
  }

  /** Folds an i32 into some variable. */
  absorb(value: string, uniform: boolean): void {
    const { expressions, writer } = this;
    const target = this.random.pick(expressions.variables.filter((variable) => uniform || !variable.uniform));
    const mixed = writer.value(`add i32 ${value}, ${expressions.variable('i32', target.uniform)}`);
    writer.assign(target, expressions.convert(mixed, 'i32', target.type));
  }

  private statement(): void {
    const { random, expressions, writer } = this;
    const { arrays, input, counters, callees } = this.surroundings;
    const word = (): string => expressions.make('i32', false, 1);
    if (this.roaming && random.chance(0.3)) {
      this.usePointer(this.roaming);
    } else if (arrays.length > 0 && random.chance(0.35)) {
      const array = random.pick(arrays);
      if (random.chance(0.5)) this.absorb(this.load(array, false), false);
      else this.storeSomewhere(array);
    } else if (input && random.chance(0.15)) {
      const uniform = random.chance(0.5);
      this.absorb(this.load(input, uniform), uniform);
    } else if (counters && random.chance(0.15)) {
      const counter = random.below(COUNTER_COUNT);
      const address = writer.value(`getelementptr i32, ptr addrspace(1) ${counters}, i32 ${counter}`);
      writer.value(`atomicrmw ${COMMUTING_ATOMICS[counter]} ptr addrspace(1) ${address}, i32 ${word()} monotonic`);
    } else if (callees.length > 0 && random.chance(0.3)) {
      const args = [`i32 ${word()}`, `i32 ${word()}`];
      if (this.plan.features.has('flat')) args.push(`ptr ${this.asFlat(random.pick(arrays))}`);
      const callee = pickCallee(this.plan, writer, expressions, callees);
      this.absorb(writer.value(`call i32 ${callee}(${args.join(', ')})`), false);
    } else if (this.plan.features.has('poison') && random.chance(0.25)) {
      this.touchPerhapsPoison(word());
    } else {
      const variable = random.pick(expressions.variables);
      writer.assign(variable, expressions.make(variable.type, variable.uniform, random.between(0, 3)));
    }
  }

  private asFlat({ pointer, pointerType }: LaneArray): string {
    return pointerType === 'ptr' ? pointer : this.writer.value(`addrspacecast ${pointerType} ${pointer} to ptr`);
  }

  private repoint({ pointer, targets }: RoamingPointer): void {
    const target = this.random.pick(targets);
    const address = this.address(target, 'i32', String(this.random.below(target.words)));
    const cast = `addrspacecast ${target.pointerType} ${address} to ${pointer.type}`;
    this.writer.assign(pointer, target.pointerType === pointer.type ? address : this.writer.value(cast));
  }

  private usePointer(roaming: RoamingPointer): void {
    const { random, writer } = this;
    const word = { pointer: writer.read(roaming.pointer), pointerType: roaming.pointer.type, words: 1 };
    const choice = random.below(4);
    if (choice === 0) this.repoint(roaming);
    else if (choice === 1) this.absorb(this.load(word, false), false);
    else if (choice === 2) this.storeSomewhere(word);
    else this.copy(random.pick(this.surroundings.arrays), random.pick(this.surroundings.arrays));
  }

  /** An array that would be copied to itself is filled instead. A flat pointer may be a view of the other. */
  private copy(to: LaneArray, from: LaneArray): void {
    const space = ({ pointerType }: LaneArray): string => `p${/\d/.exec(pointerType)?.[0] ?? 0}`;
    const verb = to.pointerType === 'ptr' || from.pointerType === 'ptr' ? 'memmove' : 'memcpy';
    const isVolatile = this.plan.features.has('volatile') && this.random.chance(0.3);
    const size = this.random.between(1, 4 * Math.min(to.words, from.words));
    const [name, sourceType, source] =
      to === from
        ? [`memset.${space(to)}`, 'i8', this.expressions.make('i8', false, 0)]
        : [`${verb}.${space(to)}.${space(from)}`, from.pointerType, from.pointer];
    this.plan.declarations.add(`declare void @llvm.${name}.i32(${to.pointerType}, ${sourceType}, i32, i1)`);
    this.writer.effect(
      `call void @llvm.${name}.i32(${to.pointerType} align 4 ${to.pointer}, ${sourceType} ${source}, i32 ${size}, i1 ${isVolatile})`,
    );
  }

  private touchPerhapsPoison(value: string): void {
    const { writer } = this;
    if (this.random.chance(0.5)) {
      writer.assign(this.perhapsPoison, value);
      writer.assign(this.isSet, 'true');
      return;
    }
    const sum = writer.value(`add i32 ${writer.read(this.perhapsPoison)}, ${value}`);
    this.absorb(writer.value(`select i1 ${writer.read(this.isSet)}, i32 ${sum}, i32 3`), false);
  }

  private address(array: LaneArray, type: string, index: string): string {
    if (index === '0') return array.pointer;
    return this.writer.value(`getelementptr inbounds ${type}, ${array.pointerType} ${array.pointer}, i32 ${index}`);
  }

  /** The same element, by a constant step and a variable one that makes up for it. */
  private detour(array: LaneArray, type: string, index: string, count: number): string {
    const { random, writer } = this;
    const staysInside = random.chance(0.3);
    const distance = staysInside ? random.below(count) : random.pick([1, 3, 40, 1000, -2]);
    // Freezing keeps the backend from adding the two steps up.
    const rest = writer.value(`add i32 ${index}, ${-distance}`);
    const steps = [random.chance(0.7) ? writer.value(`freeze i32 ${rest}`) : rest, String(distance)];
    return (staysInside ? steps.toReversed() : steps).reduce(
      (pointer, step) =>
        writer.value(
          `getelementptr ${staysInside ? 'inbounds ' : ''}${type}, ${array.pointerType} ${pointer}, i32 ${step}`,
        ),
      array.pointer,
    );
  }

  /** What stands before the type of a load or a store, and what follows its address. */
  private manner(type: string, orderings: readonly string[]): [prefix: string, suffix: string] {
    const { random } = this;
    const align = `, align ${alignment(type)}`;
    const choice = this.plan.features.has('volatile') ? random.below(8) : undefined;
    if (choice === 0 || choice === 1) return ['volatile ', align];
    if (choice === 2) return ['', `${align}, !nontemporal !{i32 1}`];
    if (choice !== 3 || type === 'i64') return ['', align];
    return ['atomic ', ` syncscope("${random.pick(SCOPES)}") ${random.pick(orderings)}${align}`];
  }

  /** Picks a type and an address within the array. */
  private place(array: LaneArray, uniform: boolean): { type: string; address: string } {
    const { random } = this;
    const fitting = this.plan.types.filter((type) => /^i(8|16|32)$/.test(type) || (type === 'i64' && array.words > 1));
    const type = random.pick(fitting);
    const count = (32 * array.words) / Number(type.slice(1));
    const index =
      count === 1 || random.chance(0.5)
        ? String(random.below(count))
        : this.writer.value(`and i32 ${this.expressions.variable('i32', uniform)}, ${count - 1}`);
    const detours = this.plan.features.has('detours') && random.chance(0.5);
    return { type, address: detours ? this.detour(array, type, index, count) : this.address(array, type, index) };
  }

  private load(array: LaneArray, uniform: boolean): string {
    const { type, address } = this.place(array, uniform);
    const [prefix, suffix] = this.manner(type, ['unordered', 'monotonic', 'acquire', 'seq_cst']);
    const loaded = this.writer.value(`load ${prefix}${type}, ${array.pointerType} ${address}${suffix}`);
    return this.expressions.digest(loaded, type);
  }

  private storeSomewhere(array: LaneArray): void {
    const { type, address } = this.place(array, false);
    this.store(array, address, type, this.expressions.make(type, false, 1));
  }

  private store(array: LaneArray, address: string, type: string, value: string): void {
    const [prefix, suffix] = this.manner(type, ['unordered', 'monotonic', 'release', 'seq_cst']);
    this.writer.effect(`store ${prefix}${type} ${value}, ${array.pointerType} ${address}${suffix}`);
  }
}

function alignment(type: string): number {
  return Math.min(4, Number(type.slice(1)) / 8);
}
