import type { Induction } from '../../analysis/induction.ts';
import type { Instruction } from '../../ir/instruction.ts';

/** Erases a variable that only feeds its own increment. */
export function eraseIfUnused({ variable, next }: Induction): void {
  if (!variable.parent || !next.parent) return;
  const feedsOnly = (value: Instruction, user: Instruction): boolean => value.users().every((each) => each === user);
  if (!feedsOnly(variable, next) || !feedsOnly(next, variable)) return;
  variable.dropOperands();
  next.erase();
  variable.erase();
}
