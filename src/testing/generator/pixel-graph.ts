// Random amdgcn pixel shaders whose blocks jump anywhere, into irreducible loops and dead ends too, and that kill, demote,
// store and sample on the way. No lane's result depends on another's path, so each is followed alone for its meaning.

import { Random } from '../../compiler/support/random.ts';
import { sampleStandIn, type PixelResults, type PixelWave } from '../pixel-waves.ts';
import type { PixelShader } from './pixel-shader.ts';

/** A lane's backward jumps are counted, and after this many it only goes on. */
const FUEL = 4;

interface GraphBlock {
  readonly action: 'none' | 'kill' | 'demote' | 'store' | 'sample';
  /** A lane is spared by a kill or a demote if its value has one of these bits. */
  readonly sparing: number;
  /** The first is later in the function, and the value's low bits choose among them. */
  readonly targets: readonly number[];
  readonly hasDeadEnd: boolean;
}

export function generatePixelGraph(seed: number): PixelShader {
  const random = new Random(seed);
  const count = random.between(2, 9);
  // A kill leaves a hole in its quad, so that later samples are undefined.
  const firstKill = random.below(count + 2);
  const isAcyclic = firstKill < count && random.chance(0.5);
  const blocks = Array.from({ length: count }, (_, at): GraphBlock => {
    const onward = (): number => random.between(at + 1, Math.min(count, at + 3));
    const anywhere = (): number => (isAcyclic || random.chance(0.6) ? onward() : random.below(count));
    const maySample = firstKill >= count || (isAcyclic && at < firstKill);
    return {
      action: random.pick(['none', 'demote', 'store', maySample ? 'sample' : 'kill', maySample ? 'sample' : 'store']),
      sparing: random.pick([0, 1, 3, 7, 7, 15]) << 8,
      targets: [onward(), ...Array.from({ length: random.pick([0, 1, 1, 2]) }, anywhere)],
      hasDeadEnd: random.chance(0.05),
    };
  });
  return { text: printGraph(blocks), meaning: (wave) => followGraph(blocks, wave) };
}

function printGraph(blocks: readonly GraphBlock[]): string {
  return `define amdgpu_ps void @main(ptr addrspace(4) inreg %table, <2 x float> %weights, float %u, float %v) {
  %value = alloca i32, addrspace(5)
  %fuel = alloca i32, addrspace(5)
  %start = bitcast float %u to i32
  store i32 %start, ptr addrspace(5) %value
  store i32 ${FUEL}, ptr addrspace(5) %fuel
  %images = load ptr addrspace(4), ptr addrspace(4) %table
  %image = load <8 x i32>, ptr addrspace(4) %images
  %entry.1 = getelementptr <4 x i32>, ptr addrspace(4) %table, i32 1
  %buffer = load <4 x i32>, ptr addrspace(4) %entry.1
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %slot = shl i32 %lane, 2
  br label %b0
${blocks.map(printBlock).join('\n')}
b${blocks.length}:
  %colour = load i32, ptr addrspace(5) %value
  %channel = bitcast i32 %colour to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %channel, float poison, float poison, float poison, i1 true, i1 true)
  ret void
dead.end:
  unreachable
}`;
}

function printBlock({ action, sparing, targets, hasDeadEnd }: GraphBlock, at: number): string {
  const sample = `call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %u, float %v, <8 x i32> %image, <4 x i32> %buffer, i1 false, i32 0, i32 0)`;
  const effect = {
    none: '',
    kill: 'call void @llvm.amdgcn.kill(i1 %#spared)',
    demote: 'call void @llvm.amdgcn.wqm.demote(i1 %#spared)',
    store: 'call void @llvm.amdgcn.raw.buffer.store.i32(i32 %#old, <4 x i32> %buffer, i32 %slot, i32 0, i32 0)',
    sample: `%#texel = ${sample}\n  %#bits = bitcast float %#texel to i32`,
  }[action];
  const cases = targets.slice(1).map((target, way) => `i32 ${way + 1}, label %b${target}`);
  return `b${at}:
  %#old = load i32, ptr addrspace(5) %value
  %#some = and i32 %#old, ${sparing}
  %#spared = icmp ne i32 %#some, 0
  ${effect}
  %#turned = call i32 @llvm.fshl.i32(i32 %#old, i32 %#old, i32 5)
  %#new = add i32 %#turned, ${action === 'sample' ? '%#bits' : at}
  store i32 %#new, ptr addrspace(5) %value
  %#left = load i32, ptr addrspace(5) %fuel
  %#less = sub i32 %#left, ${Number(mayGoBack(targets, at))}
  store i32 %#less, ptr addrspace(5) %fuel
  %#low = and i32 %#new, 3
  %#free = icmp sgt i32 %#left, 0
  %#way = select i1 %#free, i32 %#low, i32 0
  switch i32 %#way, label %b${targets[0]} [${cases.join(' ')} ${hasDeadEnd ? 'i32 9, label %dead.end' : ''}]`.replaceAll(
    '#',
    `b${at}.`,
  );
}

function mayGoBack(targets: readonly number[], at: number): boolean {
  return targets.some((target) => target <= at);
}

function followGraph(blocks: readonly GraphBlock[], { covered, x, y }: PixelWave): PixelResults {
  const memory = covered.map(() => 0);
  const colourOf = (lane: number): number | undefined => {
    let [value, fuel] = [x[lane], FUEL];
    for (let at = 0; at < blocks.length;) {
      const { action, sparing, targets } = blocks[at];
      if ((action === 'kill' || action === 'demote') && (value & sparing) === 0) return undefined;
      if (action === 'store') memory[lane] = value;
      value = (((value << 5) | (value >>> 27)) + (action === 'sample' ? sampleStandIn(0, x, y, lane) : at)) >>> 0;
      const way = fuel > 0 ? value & 3 : 0;
      if (mayGoBack(targets, at)) fuel--;
      at = targets.at(way) ?? targets[0];
    }
    return value;
  };
  return { colours: covered.map((isCovered, lane) => (isCovered ? colourOf(lane) : undefined)), memory };
}
