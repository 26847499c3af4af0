/**
 * Seeded kernels whose edges go anywhere, with no source construct behind them: far more tangled than real code.
 * They keep their variables in stack slots, so run `mem2reg` first for phis. Each lane takes an edge backwards only
 * while it has fuel, so every one ends.
 */
import { Random } from '../../compiler/support/random.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { launchOf } from './behaviour.ts';

const LANES = 8;
const FUEL = 24;
const VARIABLES = ['x', 'y', 'z'];
const SLOT = 'ptr addrspace(5)';

export function randomCfg(seed: number, maxBlocks = 12): { source: string; launch: Launch } {
  const random = new Random(seed);
  const count = random.between(2, maxBlocks);
  const blocks = Array.from({ length: count }, (_, index) => new BlockWriter(random, index, count).write());
  const slots = [...VARIABLES, 'steps'].map((name) => `  %${name} = alloca i32, addrspace(5)`);
  const source = `target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @tangle(ptr addrspace(1) %out, i32 %shared) {
entry:
${slots.join('\n')}
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %lane
${VARIABLES.map((name) => `  store i32 %lane, ${SLOT} %${name}`).join('\n')}
  store i32 0, ${SLOT} %steps
  br label %b0
${blocks.join('\n')}
}
`;
  const out = { type: 'u32' as const, buffer: Array.from({ length: LANES }, () => 0) };
  const args = [out, { type: 'u32' as const, value: random.word() }];
  return { source, launch: launchOf({ kernel: 'tangle', workgroupSize: [LANES, 1, 1], args }) };
}

class BlockWriter {
  private readonly random: Random;
  private readonly index: number;
  private readonly count: number;
  private readonly lines: string[] = [];

  constructor(random: Random, index: number, count: number) {
    this.random = random;
    this.index = index;
    this.count = count;
  }

  write(): string {
    for (let left = this.random.below(3); left > 0; left--) this.assign();
    const isLast = this.index === this.count - 1;
    const terminator = isLast || this.random.chance(0.08) ? this.finish() : this.branch();
    return [`b${this.index}:`, ...this.lines, `  ${terminator}`].join('\n');
  }

  private value(text: string): string {
    const name = `%v${this.index}.${this.lines.length}`;
    this.lines.push(`  ${name} = ${text}`);
    return name;
  }

  private read(variable = this.random.pick(VARIABLES)): string {
    return this.value(`load i32, ${SLOT} %${variable}`);
  }

  private assign(): void {
    const { random } = this;
    const computed = (): string => this.value(`${random.pick(['add', 'xor'])} i32 ${this.read()}, ${random.below(16)}`);
    const value = random.pick([computed, computed, () => this.read(), () => String(random.below(3))])();
    this.lines.push(`  store i32 ${value}, ${SLOT} %${random.pick(VARIABLES)}`);
  }

  private finish(): string {
    let hash = String(this.index);
    for (const variable of [...VARIABLES, 'steps']) {
      hash = this.value(`add i32 ${this.value(`mul i32 ${hash}, 31`)}, ${this.read(variable)}`);
    }
    this.lines.push(`  store i32 ${hash}, ptr addrspace(1) %result`);
    return 'ret void';
  }

  private branch(): string {
    const { random } = this;
    const later = (): string =>
      `label %b${random.chance(0.5) ? this.index + 1 : random.between(this.index + 1, this.count - 1)}`;
    if (random.chance(0.2)) return `br ${later()}`;
    const mayLoop = random.chance(0.5);
    const anywhere = (): string => (mayLoop ? `label %b${random.below(this.count)}` : later());
    const bits = this.value(`and i32 ${random.chance(0.25) ? '%shared' : this.read()}, ${random.pick([1, 3, 7])}`);
    const key = mayLoop ? this.value(`select i1 ${this.burnFuel()}, i32 ${bits}, i32 8`) : bits;
    if (random.chance(0.15)) {
      return `switch i32 ${key}, ${later()} [ ${[0, 1, 3].map((value) => `i32 ${value}, ${anywhere()}`).join(' ')} ]`;
    }
    const bound = random.between(1, 3);
    return random.chance(0.5)
      ? `br i1 ${this.value(`icmp ult i32 ${key}, ${bound}`)}, ${anywhere()}, ${later()}`
      : `br i1 ${this.value(`icmp uge i32 ${key}, ${bound}`)}, ${later()}, ${anywhere()}`;
  }

  /** Returns a condition that is true while there is fuel. */
  private burnFuel(): string {
    const steps = this.value(`add i32 ${this.read('steps')}, 1`);
    this.lines.push(`  store i32 ${steps}, ${SLOT} %steps`);
    return this.value(`icmp ult i32 ${steps}, ${FUEL}`);
  }
}
