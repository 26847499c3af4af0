import type { Type } from './types.ts';
import { ValueBase } from './value.ts';

export class InlineAsm extends ValueBase {
  readonly kind = 'asm';
  readonly text: string;
  readonly constraints: string;
  /** `sideeffect`, `alignstack`, `inteldialect` and `unwind`, as written. */
  readonly keywords: readonly string[];

  constructor(type: Type, text: string, constraints: string, keywords: readonly string[]) {
    super(type, false);
    this.text = text;
    this.constraints = constraints;
    this.keywords = keywords;
  }
}
