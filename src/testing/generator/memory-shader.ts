/** Seeded shader bodies that use nested arrays, vectors and structs in all the ways that an optimiser leaves them. */
import { DataLayout, DXIL_DATA_LAYOUT } from '../../compiler/ir/data-layout.ts';
import { arrayType, F32, I16, I32, I64, I8, memberCount, memberType, scalarOf } from '../../compiler/ir/types.ts';
import { structType, vectorType, type Type } from '../../compiler/ir/types.ts';
import { defined } from '../../compiler/support/assert.ts';
import { Random } from '../../compiler/support/random.ts';
import { printType } from '../../compiler/text/print/types.ts';
import type { ShaderParts } from '../shaders/dxil.ts';

const LAYOUT = new DataLayout(DXIL_DATA_LAYOUT);
const INPUTS = 6;
const STEPS = 12;
/** Every step may write a vector of four. */
const WORDS = INPUTS + 4 * STEPS;

interface Pointer {
  /** With its type, as an operand. */
  readonly text: string;
  readonly type: Type;
}

export function generateMemoryShader(seed: number): ShaderParts & { readonly words: number[] } {
  const random = new Random(seed);
  const words = Array.from({ length: WORDS }, (_, at) => (at < INPUTS ? random.below(2 ** 30) : 0));
  return { ...new MemoryProgram(random).write(), words };
}

class MemoryProgram {
  private readonly random: Random;
  private readonly lines: string[] = [];
  private readonly globals: string[] = [];
  private readonly inputs: string[] = [];
  private outputs = INPUTS;

  constructor(random: Random) {
    this.random = random;
  }

  write(): ShaderParts {
    const { random } = this;
    const type = arrayType(this.randomType(2), random.between(2, 3));
    const home = random.pick(['stack', 'static', 'shared']);
    const objects = [this.createObject(type, home), this.createObject(type, home)];
    for (let at = 0; at < INPUTS; at++) {
      this.inputs.push(this.value(`load i32, ptr ${this.value(`getelementptr i32, ptr %data, i32 ${at}`)}`));
    }
    for (let step = 0; step < STEPS; step++) {
      const depth = random.between(1, 4);
      const route = random.word();
      const [first, second] = [0, 1].map(() => this.memberOf(random.pick(objects), depth, new Random(route)));
      this.act(random.chance(0.2) ? this.either(first, second) : first, second);
    }
    return { body: this.lines.join('\n'), globals: this.globals.join('\n') };
  }

  private randomType(depth: number): Type {
    const { random } = this;
    const kind = depth === 0 ? 0 : random.below(4);
    if (kind === 1) return structType([this.randomType(depth - 1), this.randomType(depth - 1)]);
    if (kind === 2) return arrayType(this.randomType(depth - 1), random.between(1, 3));
    if (random.chance(0.5)) return vectorType(random.pick([I32, F32]), random.between(2, 4));
    return random.pick([I32, F32, I64, I16, I8]);
  }

  private createObject(type: Type, home: string): Pointer {
    if (home === 'static') {
      const name = `@table${this.globals.length}`;
      this.globals.push(`${name} = internal global ${this.constant(type)}`);
      return { text: `ptr ${name}`, type };
    }
    const name = `@tile${this.globals.length}`;
    if (home === 'shared') this.globals.push(`${name} = internal addrspace(3) global ${printType(type)} undef`);
    const text = home === 'shared' ? `ptr addrspace(3) ${name}` : `ptr ${this.value(`alloca ${printType(type)}`)}`;
    this.fill({ text, type }, '0');
    return { text, type };
  }

  private constant(type: Type): string {
    if (type.kind === 'int') return `${printType(type)} ${this.random.below(100)}`;
    if (type.kind === 'float') return `float ${this.random.below(100)}.0`;
    const members = Array.from({ length: memberCount(type) }, (_, at) => this.constant(member(type, at)));
    const [open, close] = type.kind === 'struct' ? '{}' : type.kind === 'array' ? '[]' : '<>';
    return `${printType(type)} ${open}${members.join(', ')}${close}`;
  }

  /** Two calls with the same `route` end at the same type. */
  private memberOf(object: Pointer, depth: number, route: Random): Pointer {
    let pointer = object;
    for (let level = 0; level < depth && memberCount(pointer.type) > 0; level++) {
      const { text, type } = pointer;
      const count = memberCount(type);
      const at = type.kind === 'struct' ? route.below(count) : this.random.below(count);
      const inner = member(type, at);
      const isVariable = type.kind !== 'struct' && this.random.chance(0.5);
      const index = isVariable ? this.value(`urem i32 ${this.random.pick(this.inputs)}, ${count}`) : at;
      const forms = [`${printType(type)}, ${text}, i32 0, i32 ${index}`];
      if (type.kind !== 'struct') forms.push(`${printType(inner)}, ${text}, i32 ${index}`);
      const bytes = type.kind === 'struct' ? LAYOUT.structLayout(type).offsets[at] : at * LAYOUT.allocSize(inner);
      if (!isVariable) forms.push(`i8, ${text}, i32 ${bytes}`);
      pointer = { text: this.like(pointer, `getelementptr inbounds ${this.random.pick(forms)}`), type: inner };
    }
    return pointer;
  }

  private either(first: Pointer, second: Pointer): Pointer {
    const condition = this.value(`trunc i32 ${this.random.pick(this.inputs)} to i1`);
    return { text: this.like(first, `select i1 ${condition}, ${first.text}, ${second.text}`), type: first.type };
  }

  private act(pointer: Pointer, other: Pointer): void {
    const { random } = this;
    const { type, text } = pointer;
    const input = random.pick(this.inputs);
    if (type.kind === 'array' || type.kind === 'struct') {
      const size = LAYOUT.allocSize(type);
      if (random.chance(0.3)) this.fill(pointer, this.value(`trunc i32 ${this.value(`and i32 ${input}, 63`)} to i8`));
      else if (random.chance(0.5))
        this.lines.push(`call void @llvm.memmove(${text}, ${other.text}, i32 ${size}, i1 false)`);
      else this.lines.push(`store ${printType(type)} ${this.value(`load ${printType(type)}, ${other.text}`)}, ${text}`);
      return;
    }
    const accessed = type === F32 && random.chance(0.3) ? I32 : type;
    if (random.chance(0.5)) this.lines.push(`store ${printType(accessed)} ${this.valueOf(accessed, input)}, ${text}`);
    else this.output(this.value(`load ${printType(accessed)}, ${text}`), accessed);
  }

  private fill({ text, type }: Pointer, byte: string): void {
    this.lines.push(`call void @llvm.memset(${text}, i8 ${byte}, i32 ${LAYOUT.allocSize(type)}, i1 false)`);
  }

  private valueOf(type: Type, input: string): string {
    const scalar = scalarOf(type);
    const cast = scalar === F32 ? 'uitofp' : scalar === I64 ? 'zext' : 'trunc';
    const lane = scalar === I32 ? input : this.value(`${cast} i32 ${input} to ${printType(scalar)}`);
    if (type.kind !== 'vector') return lane;
    const index = this.value(`urem i32 ${this.random.pick(this.inputs)}, ${type.length}`);
    return this.value(`insertelement ${this.constant(type)}, ${printType(scalar)} ${lane}, i32 ${index}`);
  }

  private output(value: string, type: Type): void {
    const address = this.value(`getelementptr i32, ptr %data, i32 ${this.outputs}`);
    const word =
      type === I8 || type === I16 ? `i32 ${this.value(`sext ${printType(type)} ${value} to i32`)}` : undefined;
    this.lines.push(`store ${word ?? `${printType(type)} ${value}`}, ptr ${address}, align 4`);
    this.outputs += 4;
  }

  private like({ text }: Pointer, instruction: string): string {
    return `${text.slice(0, text.lastIndexOf(' '))} ${this.value(instruction)}`;
  }

  private value(instruction: string): string {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${instruction}`);
    return name;
  }
}

function member(type: Type, index: number): Type {
  return defined(memberType(type, index), 'a member');
}
