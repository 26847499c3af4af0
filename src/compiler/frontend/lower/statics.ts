// Static and group-shared variables.

import { FALSE, TRUE, undefConstant, zeroConstant, isConstant, type Constant } from '../../ir/constants.ts';
import type { GlobalVariable } from '../../ir/globals.ts';
import type { Module } from '../../ir/module.ts';
import { sourceOrigin } from '../../ir/origin.ts';
import { I1 } from '../../ir/types.ts';
import type { Expression } from '../tree/expressions.ts';
import type { Variable } from '../tree/program.ts';
import type { Emitter } from './emitter.ts';
import { isAggregateType } from './ir-types.ts';
import { GROUP_SHARED_SPACE, MemoryPlace, privatePlace } from './places/memory.ts';
import { copy, type Place } from './places/place.ts';
import { ConstantPlace, knownValue } from './places/values.ts';
import { keepPrecise } from './precise.ts';
import type { Scope } from './scope.ts';
import { isPlainConstant } from './usage.ts';
import { nameVariable } from './variable-names.ts';

export class Statics {
  private readonly module: Module;
  private readonly places = new Map<Variable, (out: Emitter) => Place>();

  constructor(module: Module) {
    this.module = module;
  }

  place(out: Emitter, variable: Variable): Place | undefined {
    const { type, storage } = variable;
    if (storage === 'groupshared' && !this.places.has(variable)) {
      const shared = this.create(variable, undefConstant(out.types.stored(type)), GROUP_SHARED_SPACE);
      this.places.set(variable, (user) => new MemoryPlace(user, type, shared));
    }
    return this.places.get(variable)?.(out);
  }

  /** `runsOnce` says that this code is reached once only, so that it needs no guard. */
  declare(scope: Scope, variable: Variable, runsOnce: boolean): void {
    if (this.places.has(variable)) return;
    const { out } = scope;
    const { name, type, initialiser } = variable;
    const global = this.create(variable, zeroConstant(out.types.value(type)));
    nameVariable(out, global, variable);
    this.places.set(variable, (user) => privatePlace(user, type, global));
    if (!initialiser) return;
    if (!runsOnce && !isPlainConstant(initialiser)) return this.initialiseFirstTime(scope, variable, initialiser);

    const source = scope.place(initialiser);
    const known = knownValue(source, name);
    if (!known && runsOnce && !global.hasUses) global.initializer = undefConstant(global.valueType);
    if (known && variable.isConstant && !global.hasUses) {
      this.module.remove(global);
      this.places.set(variable, (user) => new ConstantPlace(user, type, known.constant, name));
      return;
    }
    const value = known && (isAggregateType(type) ? known.constant : known.load());
    if (value && isConstant(value)) global.initializer = value;
    else if (runsOnce) initialise(privatePlace(out, type, global), source, variable);
    else this.initialiseFirstTime(scope, variable, initialiser);
  }

  private initialiseFirstTime(scope: Scope, variable: Variable, initialiser: Expression): void {
    const { out } = scope;
    const guard = this.create({ ...variable, name: `${variable.name}.guard` }, FALSE);
    const [first, end] = [out.block('init'), out.block('init.end')];
    out.branch(out.builder.load(I1, guard), end, first);
    out.enter(first);
    const source = scope.place(initialiser);
    initialise(this.place(out, variable) ?? source, source, variable);
    out.builder.store(TRUE, guard);
    out.enter(end);
  }

  private create({ name, span }: Variable, initializer: Constant, addressSpace = 0): GlobalVariable {
    const global = this.module.createVariable(name, initializer.type, addressSpace);
    return Object.assign(global, { initializer, linkage: 'internal', origin: sourceOrigin(span) });
  }
}

function initialise(place: Place, source: Place, { isPrecise }: Variable): void {
  copy(place, source);
  keepPrecise(place, isPrecise);
}
