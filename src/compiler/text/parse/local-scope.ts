import { Block } from '../../ir/block.ts';
import { undefConstant } from '../../ir/constants.ts';
import { Argument, type Func, type Local } from '../../ir/function.ts';
import { LABEL, namedStructType, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Span } from '../../support/diagnostics.ts';
import { printType } from '../print/types.ts';
import { suggestKey, spellKey, type Key, type Reader } from './reader.ts';

/** The type of what is read out of a struct whose definition is missing, until a use says what it is. */
export const TYPE_FROM_USE: Type = namedStructType('unknown');

/** A name used before its definition. A block is its own stand-in; a value's is replaced later. */
interface Forward {
  readonly standIn: Argument | Block;
  readonly span: Span;
}

/** The `%` names of one function. */
export class LocalScope {
  readonly fn: Func;
  private readonly reader: Reader;
  private readonly numbered = new Map<number, Local>();
  private readonly forward = new Map<Key, Forward>();
  /** Names whose defining line had an error. Their uses are not reported again. */
  private readonly broken = new Set<Key>();
  private nextNumber = 0;

  constructor(fn: Func, reader: Reader) {
    this.fn = fn;
    this.reader = reader;
  }

  find(key: Key): Local | undefined {
    return typeof key === 'number' ? this.numbered.get(key) : this.fn.locals.get(key);
  }

  /** The value that a use means. Errors point to `span`, or else to the current token. */
  use(key: Key, type: Type, span?: Span): Value {
    const value = this.find(key) ?? this.forward.get(key)?.standIn;
    if (value?.type === TYPE_FROM_USE) value.type = type;
    if (value?.type === type) return value;
    const place = span ?? this.reader.span();
    if (value) {
      const earlier = this.forward.get(key);
      const fact = earlier
        ? `is used as ${describe(value.type)} on line ${earlier.span.line}`
        : `is ${describe(value.type)}`;
      this.reader.fail(`'${spellKey('%', key)}' ${fact}, but ${describe(type)} is expected here`, place);
    }
    const standIn = type === LABEL ? new Block() : new Argument(this.fn, -1, type);
    this.forward.set(key, { standIn, span: place });
    return standIn;
  }

  useBlock(key: Key): Block {
    return this.use(key, LABEL) as Block;
  }

  /** Checks that a name is free, or that a number is in order. Without either, it gives the next number. */
  claim(written: Key | undefined, span: Span): Key {
    const key = written === undefined || written === '' ? this.nextNumber : written;
    const earlier = this.find(key);
    if (earlier) {
      const line = earlier.origin.span?.line;
      const how = earlier.kind === 'block' && typeof key === 'number' ? ', where it numbers a block' : '';
      this.reader.fail(`'${spellKey('%', key)}' is already defined on line ${line}${how}`, span);
    }
    if (typeof key === 'number' && key < this.nextNumber) {
      this.reader.fail(`numbers must rise through a function: this needs %${this.nextNumber} or more, or a name`, span);
    }
    return key;
  }

  /** Binds a claimed key. A named local must then be added to the function, whose table holds the names. */
  define(key: Key, local: Local): void {
    if (typeof key === 'string') local.name = key;
    else {
      this.numbered.set(key, local);
      this.nextNumber = key + 1;
    }
    const earlier = this.forward.size > 0 ? this.forward.get(key) : undefined;
    if (!earlier) return;
    this.forward.delete(key);
    const { standIn, span } = earlier;
    if (local.type === TYPE_FROM_USE) local.type = standIn.type;
    if (standIn.type === local.type) return standIn.replaceAllUsesWith(local);
    const fact = `is defined as ${describe(local.type)} on line ${local.origin.span?.line}`;
    this.reader.report(`'${spellKey('%', key)}' ${fact}, but ${describe(standIn.type)} is expected here`, span);
    discard(standIn);
  }

  /** The block for a claimed label: the one that earlier branches already point to, if there is one. */
  blockFor(key: Key): Block {
    const standIn = this.forward.get(key)?.standIn;
    return standIn?.kind === 'block' ? standIn : new Block();
  }

  markBroken(key: Key): void {
    this.broken.add(key);
    if (typeof key === 'number') this.nextNumber = Math.max(this.nextNumber, key + 1);
  }

  reportUndefined(): void {
    for (const [key, { standIn, span }] of this.forward) {
      discard(standIn);
      if (this.broken.has(key) || this.reader.hasGivenUp) continue;
      const isBlock = standIn.kind === 'block';
      const candidates = isBlock ? [...this.fn.blocks] : [...this.fn.arguments, ...this.fn.instructions()];
      const names = candidates.map(({ name }) => name);
      const what = `${isBlock ? 'block' : 'value'} '${spellKey('%', key)}'`;
      this.reader.report(`${what} is not defined in this function${suggestKey('%', key, names)}`, span);
    }
  }
}

function describe(type: Type): string {
  return type === LABEL ? 'a block' : printType(type);
}

function discard(standIn: Argument | Block): void {
  if (standIn.kind !== 'block') standIn.replaceAllUsesWith(undefConstant(standIn.type));
}
