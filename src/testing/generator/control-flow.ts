/**
 * Random control flow that always ends. Structured statements give the shapes that people write, and jumps laid over
 * them give the rest. A counted loop has its own counter; every other backward edge spends a lane's fuel.
 */
import type { Random } from '../../compiler/support/random.ts';
import type { DraftBlock, FunctionWriter, Variable } from './function-writer.ts';
import { LoopCounters, MAX_TRIPS } from './loop-counters.ts';
import type { Feature, Plan } from './plan.ts';
import type { Statements } from './statements.ts';

interface OpenLoop {
  readonly latch: DraftBlock;
  readonly exit: DraftBlock;
}

const MAX_DEPTH = 4;
const MAX_LOOP_DEPTH = 2;

export class ControlFlow {
  private readonly plan: Plan;
  private readonly random: Random;
  private readonly writer: FunctionWriter;
  private readonly statements: Statements;
  private readonly writeReturn: () => void;
  private readonly fuel: Variable = { type: 'i32' };
  private readonly loops: OpenLoop[] = [];
  /** Targets of forward jumps, which have yet to be placed. */
  private readonly labels: DraftBlock[] = [];
  private constructsLeft = 0;

  constructor(plan: Plan, writer: FunctionWriter, statements: Statements, writeReturn: () => void) {
    this.plan = plan;
    this.random = plan.random;
    this.writer = writer;
    this.statements = statements;
    this.writeReturn = writeReturn;
    writer.initialise(this.fuel, String(this.random.between(2, 6)));
  }

  /** Writes the rest of the function, with about this many branching constructs. */
  write(constructs: number): void {
    this.constructsLeft = constructs;
    while (this.constructsLeft > 0) this.sequence(0);
    for (const label of this.labels) {
      this.writer.fallInto(label);
      this.statements.fill();
    }
    this.writeReturn();
  }

  private sequence(depth: number): void {
    this.statements.fill();
    while (this.constructsLeft > 0 && depth < MAX_DEPTH && this.random.chance(0.55)) {
      this.constructsLeft--;
      this.construct(depth + 1);
      this.statements.fill();
    }
    const label = this.random.chance(0.4) ? this.labels.shift() : undefined;
    if (!label) return;
    this.writer.fallInto(label);
    this.statements.fill();
  }

  private construct(depth: number): void {
    const has = (feature: Feature): boolean => this.plan.features.has(feature);
    const choices: [allowed: boolean, write: () => void][] = [
      [true, () => this.ifElse(depth)],
      [has('loops') && this.loops.length < MAX_LOOP_DEPTH, () => this.countedLoop(depth)],
      [has('guards'), () => this.guard()],
      [has('switches'), () => this.switch(depth)],
      [this.loops.length > 0, () => this.branchAway(this.condition(), this.loopTarget())],
      [has('gotos'), () => this.branchAway(this.condition(), this.forwardTarget())],
      [has('gotos') && this.writer.blocks.length > 1, () => this.jumpBack()],
      [has('exits') && this.random.chance(0.5), () => this.earlyReturn()],
      [has('oddities') && this.random.chance(0.7), () => this.oddity()],
    ];
    this.random.pick(choices.filter(([allowed]) => allowed))[1]();
  }

  private chooseUniform(): boolean {
    return !this.random.chance(this.plan.divergence);
  }

  private condition(): string {
    if (this.plan.features.has('oddities') && this.random.chance(0.15)) return this.random.pick(['true', 'false']);
    return this.statements.expressions.make('i1', this.chooseUniform(), this.random.pick([0, 1, 1, 1, 2]));
  }

  /** A value from 0 to `mask`. */
  private smallValue(mask: number): string {
    return this.writer.value(`and i32 ${this.statements.expressions.variable('i32', this.chooseUniform())}, ${mask}`);
  }

  /** Goes to `target` if the condition holds, and otherwise on to a new block. */
  private branchAway(condition: string, target: DraftBlock): void {
    const next = this.writer.newBlock('next');
    if (this.random.chance(0.7)) this.writer.branch(condition, target, next);
    else this.writer.branch(this.writer.value(`xor i1 ${condition}, true`), next, target);
    this.writer.enter(next);
  }

  private ifElse(depth: number): void {
    const { writer } = this;
    const [then, join] = [writer.newBlock('then'), writer.newBlock('join')];
    const otherwise = this.random.chance(0.5) ? writer.newBlock('else') : undefined;
    if (this.random.chance(0.7)) writer.branch(this.condition(), then, otherwise ?? join);
    else writer.branch(this.condition(), otherwise ?? join, then);
    for (const arm of otherwise ? [then, otherwise] : [then]) {
      writer.enter(arm);
      this.sequence(depth);
      writer.jump(join);
    }
    writer.enter(join);
  }

  private guard(): void {
    const { writer } = this;
    const [safe, join] = [writer.newBlock('guarded'), writer.newBlock('join')];
    const { condition, write } = this.statements.guarded(this.chooseUniform());
    writer.branch(condition, safe, join);
    writer.enter(safe);
    write();
    writer.fallInto(join);
  }

  private countedLoop(depth: number): void {
    const { random, writer, statements } = this;
    const [header, latch, exit] = ['loop', 'latch', 'exit'].map((role) => writer.newBlock(role));
    const trips = random.chance(0.35) ? random.between(1, MAX_TRIPS) : this.smallValue(3);
    const counters = new LoopCounters(this.plan, writer, statements, trips);
    const testsFirst = random.chance(0.4);

    writer.fallInto(header);
    if (testsFirst) {
      const body = writer.newBlock('body');
      writer.branch(counters.goesOn(), body, exit);
      writer.enter(body);
    }
    counters.useInside();
    this.loops.push({ latch, exit });
    this.sequence(depth);
    this.loops.pop();
    writer.fallInto(latch);
    counters.advance();
    if (testsFirst) writer.jump(header);
    else writer.branch(counters.goesOn(), header, exit);
    writer.enter(exit);
    counters.useAfter();
  }

  /** Cases share targets, fall through, and may leave or continue a loop. */
  private switch(depth: number): void {
    const { random, writer } = this;
    const join = writer.newBlock('join');
    const arms = Array.from({ length: random.between(1, 3) }, () => writer.newBlock('case'));
    const elsewhere = [join];
    if (this.loops.length > 0) elsewhere.push(this.loopTarget());
    if (this.plan.features.has('gotos') && random.chance(0.3)) elsewhere.push(this.forwardTarget());
    const extras = Array.from({ length: random.between(1, 4) }, () => random.pick([...arms, ...elsewhere]));
    const targets = random.chance(0.5) ? [...arms, ...extras] : [...extras, ...arms];
    const constant = this.plan.features.has('oddities') && random.chance(0.2);
    const selector = constant ? String(random.below(8)) : this.smallValue(7);
    let value = -1;
    const cases = targets.slice(1).map(({ label }) => `i32 ${(value += random.pick([1, 1, 2]))}, label %${label}`);
    writer.terminate(`switch i32 ${selector}, label %${targets[0].label} [ ${cases.join(' ')} ]`, targets);
    arms.forEach((arm, index) => {
      writer.enter(arm);
      this.sequence(depth);
      writer.jump(random.chance(0.3) ? (arms.at(index + 1) ?? join) : join);
    });
    writer.enter(join);
  }

  private loopTarget(): DraftBlock {
    const { latch, exit } = this.random.pick(this.loops);
    return this.random.chance(0.7) ? exit : latch;
  }

  private forwardTarget(): DraftBlock {
    if (this.labels.length === 0 || this.random.chance(0.7)) this.labels.push(this.writer.newBlock('label'));
    return this.random.pick(this.labels);
  }

  private jumpBack(): void {
    const { writer } = this;
    const target = this.random.pick(writer.blocks.slice(1).filter(({ label }) => !/^(never|dead|guarded)/.test(label)));
    writer.assign(this.fuel, writer.value(`sub i32 ${writer.read(this.fuel)}, 1`));
    const hasFuel = writer.value(`icmp sgt i32 ${writer.read(this.fuel)}, 0`);
    this.branchAway(writer.value(`and i1 ${hasFuel}, ${this.condition()}`), target);
  }

  private earlyReturn(): void {
    const { writer } = this;
    const [leave, stay] = [writer.newBlock('return'), writer.newBlock('next')];
    writer.branch(writer.value(`icmp eq i32 ${this.smallValue(3)}, ${this.random.below(4)}`), leave, stay);
    writer.enter(leave);
    this.writeReturn();
    writer.enter(stay);
  }

  private oddity(): void {
    const { random, writer } = this;
    const next = writer.newBlock('next');
    const kind = random.pick(['twin', 'dead', 'unreachable', 'endless']);
    if (kind === 'twin') {
      writer.branch(this.condition(), next, next);
    } else if (kind === 'dead') {
      writer.jump(next);
      writer.enter(writer.newBlock('dead'));
      this.statements.fill();
      writer.jump(next);
    } else {
      // No square leaves 2 when divided by 4, which few optimisers know.
      const root = this.statements.expressions.variable('i32', this.chooseUniform());
      const rest = writer.value(`and i32 ${writer.value(`mul i32 ${root}, ${root}`)}, 3`);
      const never = writer.newBlock('never');
      writer.branch(writer.value(`icmp eq i32 ${rest}, 2`), never, next);
      writer.enter(never);
      if (kind === 'endless') writer.jump(never);
      else writer.terminate('unreachable', []);
    }
    writer.enter(next);
  }
}
