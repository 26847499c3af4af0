// Constants. Each has its value from the start, and one that depends on specialisation can be computed in code as well.

import { boolConstant, floatConstant, intConstant, isConstant, undefConstant } from '../../../ir/constants.ts';
import { zeroConstant, type Constant } from '../../../ir/constants.ts';
import { Func } from '../../../ir/function.ts';
import type { GlobalVariable } from '../../../ir/globals.ts';
import { Module } from '../../../ir/module.ts';
import { functionType, PTR, scalarBits, VOID } from '../../../ir/types.ts';
import { Emitter, numberIn } from '../../lower/emitter.ts';
import { IrTypes } from '../../lower/ir-types.ts';
import { specConstant, specialisedValue, type SpecConstantName } from '../../lower/vulkan/specialisation.ts';
import { SpirvInstruction, type Token } from '../instruction.ts';
import { readFloat, readInteger } from '../numbers.ts';
import { construct } from './composites.ts';
import { lowerInstruction } from './instructions.ts';
import type { Data } from './operands.ts';
import type { Program } from './program.ts';
import { Site } from './site.ts';

export class Constants {
  /** Those that can be set. */
  readonly settable = new Map<string, SpecConstantName>();
  /** Those too, and what is computed from them, in order. */
  readonly specialised = new Map<string, SpirvInstruction>();
  private readonly program: Program;
  private readonly values = new Map<string, Data & { readonly value: Constant }>();
  private readonly tables = new Map<Constant, GlobalVariable>();
  /** Folds what it is given, in a function that is thrown away. */
  private readonly folder: Emitter;

  constructor(program: Program) {
    this.program = program;
    const [module, fn] = [new Module(), new Func('constants', PTR, functionType(VOID, []))];
    module.add(fn);
    this.folder = new Emitter(fn, new IrTypes(module), 0);
  }

  find(id: string): Data | undefined {
    return this.values.get(id);
  }

  get(user: SpirvInstruction, id: Token): Data & { readonly value: Constant } {
    const constant = this.values.get(id.text);
    return constant ?? user.refuse(`${this.program.source.definition(user, id).id} must be a constant here`, id);
  }

  integer(user: SpirvInstruction, id: Token): number {
    const { value } = this.get(user, id);
    return value.kind === 'int' ? Number(value.signed) : user.refuse(`${id.text} must be an integer`, id);
  }

  declare(inst: SpirvInstruction): void {
    const site = new Site(inst, this.folder, this.program, (user, id) => this.get(user, id));
    const value = this.folder.at(inst.span, () => this.compute(site));
    if (!isConstant(value)) inst.refuse('this has no value; does it divide by zero?');
    this.values.set(inst.id, { kind: 'data', type: site.type, value });
    const isSpecialised = this.settable.has(inst.id) || inst.operands.some(({ text }) => this.specialised.has(text));
    if (isSpecialised) this.specialised.set(inst.id, inst);
  }

  /** Emits the code for one of `specialised`. */
  emit(site: Site): Data {
    const { inst, type, out } = site;
    const name = this.settable.get(inst.id);
    const value = name
      ? specConstant(out, name.id, this.get(inst, inst.result ?? inst.opcode).value)
      : this.compute(site);
    return { kind: 'data', type, value };
  }

  /** A global that holds an array. */
  table(constant: Constant): GlobalVariable {
    const table = this.tables.get(constant) ?? this.program.module.createVariable('table', constant.type);
    this.tables.set(constant, table);
    return Object.assign(table, { initializer: constant, isConstant: true, linkage: 'internal' });
  }

  private compute(site: Site): Data['value'] {
    const { inst } = site;
    const op = inst.op.replace(/^Spec/, '');
    if (op === 'Undef') return undefConstant(site.irOf(site.type));
    if (op === 'ConstantNull') return zeroConstant(site.irOf(site.type));
    if (op === 'ConstantComposite') return construct(site);
    if (op !== 'ConstantOp') return this.specialise(site, op === 'Constant' ? literalOf(site) : truthOf(site));
    const inner = new SpirvInstruction(
      inst.word(0),
      inst.token(0),
      inst.result,
      inst.resultType,
      inst.operands.slice(1),
    );
    const result = lowerInstruction(site.within(inner));
    return result?.kind === 'data' ? result.value : inst.refuse('this gives no value');
  }

  private specialise({ inst, type }: Site, usual: Constant): Constant {
    const { source, settings } = this.program;
    const id = inst.op.startsWith('Spec') ? source.decoration('SpecId', inst.id)?.number(0) : undefined;
    if (id === undefined || type.kind !== 'number') return usual;
    const name = { id, name: source.nameOf(inst.id), span: inst.span };
    this.settable.set(inst.id, name);
    const given = specialisedValue(settings, name, type.scalar, Number.NaN);
    return Number.isNaN(given) ? usual : numberIn(type.ir, given);
  }
}

function truthOf(site: Site): Constant {
  site.result('boolean', 1);
  return boolConstant(site.inst.op.endsWith('True'));
}

/** A number that fits the type of `like`. */
export function literalOf(site: Site, index = 0, like = site.result(undefined, 1)): Constant {
  const { text } = site.inst.token(index, 'a number');
  const bits = (like.kind === 'float' && !text.startsWith('!') ? readFloat : readInteger)(text, scalarBits(like));
  if (bits === undefined)
    site.refuse(`expected ${like.kind === 'float' ? 'a float' : 'an integer'} of ${scalarBits(like)} bits`, index);
  return like.kind === 'float' ? floatConstant(like, BigInt.asUintN(like.bits, bits)) : intConstant(like, bits);
}
