import type { Lesson } from '../lesson.ts';
import { deadBlocks } from './dead-blocks.ts';
import { divergence } from './divergence.ts';
import { dominance } from './dominance.ts';
import { dxil } from './dxil.ts';
import { exits } from './exits.ts';
import { irreducible } from './irreducible.ts';
import { loops } from './loops.ts';
import { poison } from './poison.ts';
import { registers } from './registers.ts';
import { simplifying } from './simplifying.ts';
import { ssa } from './ssa.ts';
import { structurizing } from './structurizing.ts';

/** In the order in which they build on each other. */
export const LESSONS: readonly Lesson[] = [
  ssa,
  dominance,
  simplifying,
  deadBlocks,
  loops,
  divergence,
  structurizing,
  irreducible,
  exits,
  poison,
  dxil,
  registers,
];
