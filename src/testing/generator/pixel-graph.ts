// Random amdgcn pixel shaders whose blocks jump anywhere, into irreducible loops and dead ends too, and that kill,
// demote, store and sample on the way. No lane's result depends on another's path.

import { recordInterface } from '../../compiler/ir/shader/driver-interface.ts';
import { Random } from '../../compiler/support/random.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { parseIr } from '../ir/text.ts';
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
  const text = loweredPixelShader(printGraph(blocks));
  return { text, reference: text };
}

/**
 * Gives `body` the arguments and the interface of a shader that has been lowered from DXIL, to suit
 * `randomPixelLaunch`. `%descriptors` holds a pointer to textures, a buffer and a sampler, and the first channel of
 * `mrt0` is the result.
 */
export function loweredPixelShader(body: string): string {
  const module = parseIr(`target triple = "amdgcn-amd-amdpal"
define amdgpu_ps void @main(ptr addrspace(4) inreg %descriptors, i32 inreg %primitive.mask,
    <2 x float> %perspective.center, float %position.x, float %position.y) {
entry:
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
${body}
}`);
  recordInterface(module, {
    bindings: [
      { class: 't', register: 0, count: 4, kind: 'texture', component: 'f32' },
      { class: 'u', register: 0, kind: 'raw' },
      { class: 's', register: 0, kind: 'sampler' },
    ],
    inputs: [{ semantic: 'SV_Position0', system: 'Position', component: 'f32', columns: 4 }],
    outputs: [{ semantic: 'SV_Target0', system: 'Target', component: 'u32', columns: 1, register: 0 }],
  });
  return printModule(module);
}

function printGraph(blocks: readonly GraphBlock[]): string {
  return `%value = alloca i32, addrspace(5)
  %fuel = alloca i32, addrspace(5)
  %next.lane = add i32 %lane, ${blocks.length}
  %start = mul i32 %next.lane, -1640531535
  %squared = fmul float %position.x, %position.x
  %u = fmul float %squared, 0.046875
  %v = fmul float %position.y, 0.15625
  store i32 %start, ptr addrspace(5) %value
  store i32 ${FUEL}, ptr addrspace(5) %fuel
  %images = load ptr addrspace(4), ptr addrspace(4) %descriptors
  %image = load <8 x i32>, ptr addrspace(4) %images
  %entry.1 = getelementptr <4 x i32>, ptr addrspace(4) %descriptors, i32 1
  %buffer = load <4 x i32>, ptr addrspace(4) %entry.1
  %entry.2 = getelementptr <4 x i32>, ptr addrspace(4) %descriptors, i32 2
  %sampler = load <4 x i32>, ptr addrspace(4) %entry.2
  %slot = shl i32 %lane, 2
  br label %b0
${blocks.map(printBlock).join('\n')}
b${blocks.length}:
  %colour = load i32, ptr addrspace(5) %value
  %channel = bitcast i32 %colour to float
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %channel, float poison, float poison, float poison, i1 true, i1 true)
  ret void
dead.end:
  unreachable`;
}

function printBlock({ action, sparing, targets, hasDeadEnd }: GraphBlock, at: number): string {
  const sample = `call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)`;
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
