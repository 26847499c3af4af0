/**
 * The variables of a counted loop. One counts iterations from zero. Some loops test a second one instead, a cursor,
 * which starts anywhere and moves up or down by any step, and stays within the input.
 */
import type { FunctionWriter, Variable } from './function-writer.ts';
import type { Plan } from './plan.ts';
import type { Statements } from './statements.ts';

export const MAX_TRIPS = 5;
const STEPS = [1, 1, 1, -1, -1, 2, 3, -2];
/** More than a cursor can fall. */
const LOWEST_START = 16;

export class LoopCounters {
  private readonly plan: Plan;
  private readonly writer: FunctionWriter;
  private readonly statements: Statements;
  private readonly counter: Variable = { type: 'i32' };
  private readonly limit: Variable = { type: 'i32' };
  /** The counter itself if the loop has no other. */
  private readonly cursor: Variable;
  private readonly step: number;
  private readonly predicate: string;

  /** `trips` is a number from 1, or a value that may also be 0. */
  constructor(plan: Plan, writer: FunctionWriter, statements: Statements, trips: number | string) {
    this.plan = plan;
    this.writer = writer;
    this.statements = statements;
    const { random } = plan;
    // A jump into the loop could find the counter already past its limit.
    const isClosed = !plan.features.has('gotos');
    const hasCursor = isClosed && random.chance(0.6);
    this.cursor = hasCursor ? { type: 'i32' } : this.counter;
    this.step = hasCursor ? random.pick(STEPS) : 1;
    const ordering = random.pick(['u', 's']) + (this.step > 0 ? 'l' : 'g') + random.pick(['t', 't', 'e']);
    this.predicate = isClosed && random.chance(0.45) ? 'ne' : ordering;
    // A loop that tests last would run past a limit that it started at.
    const count = this.predicate === 'ne' && typeof trips === 'string' ? writer.value(`add i32 ${trips}, 1`) : trips;

    for (const variable of [this.counter, this.cursor, this.limit]) writer.initialise(variable, '0');
    writer.assign(this.counter, '0');
    if (hasCursor) this.placeCursor(count);
    else writer.assign(this.limit, String(count));
  }

  goesOn(): string {
    const { writer } = this;
    return writer.value(`icmp ${this.predicate} i32 ${writer.read(this.cursor)}, ${writer.read(this.limit)}`);
  }

  useInside(): void {
    const { writer, statements } = this;
    const { random, features } = this.plan;
    if (random.chance(0.6)) {
      statements.absorb(writer.value(`mul i32 ${writer.read(this.counter)}, ${random.between(1, 9)}`), true);
    }
    if (random.chance(0.2)) {
      const order = random.pick(['ult', 'sle', 'ugt', 'sge']);
      const test = writer.value(`icmp ${order} i32 ${writer.read(this.cursor)}, ${random.between(0, 24)}`);
      statements.absorb(writer.value(`zext i1 ${test} to i32`), false);
    }
    if (features.has('gotos') || random.chance(0.4)) return;
    if (this.cursor === this.counter) statements.stride(writer.read(this.counter));
    else statements.absorbInput(writer.read(this.cursor), 'i32', false);
  }

  advance(): void {
    this.add(this.counter, 1);
    if (this.cursor !== this.counter) this.add(this.cursor, this.step);
  }

  useAfter(): void {
    const { random } = this.plan;
    if (random.chance(0.3)) return;
    const variable = random.pick([this.counter, this.cursor]);
    this.statements.absorb(this.writer.read(variable), variable === this.counter);
  }

  private placeCursor(trips: number | string): void {
    const { writer, step } = this;
    const { random } = this.plan;
    const distance = typeof trips === 'number' ? trips * step : writer.value(`mul nsw i32 ${trips}, ${step}`);
    if (typeof distance === 'number' && random.chance(0.4)) {
      const start = LOWEST_START + random.below(16);
      writer.assign(this.cursor, String(start));
      writer.assign(this.limit, String(start + distance));
      return;
    }
    const offset = writer.value(`and i32 ${this.statements.expressions.variable('i32', random.chance(0.4))}, 15`);
    const start = writer.value(`add i32 ${offset}, ${LOWEST_START}`);
    writer.assign(this.cursor, start);
    writer.assign(this.limit, writer.value(`add ${random.pick(['', 'nsw '])}i32 ${start}, ${distance}`));
  }

  private add(variable: Variable, step: number): void {
    const flags = this.plan.random.pick(['', 'nsw ', step > 0 ? 'nuw nsw ' : 'nsw ']);
    this.writer.assign(variable, this.writer.value(`add ${flags}i32 ${this.writer.read(variable)}, ${step}`));
  }
}
