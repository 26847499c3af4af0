import type { Pass } from '../../pass/pass.ts';
import { indVars } from './indvars.ts';
import { licm } from './licm/licm.ts';
import { loopDeletion } from './loop-deletion.ts';
import { reduceLoops } from './loop-reduce.ts';
import { loopRotate } from './loop-rotate.ts';
import { loopUnroll } from './unroll/loop-unroll.ts';

export const loopPasses: readonly Pass[] = [loopRotate, licm, indVars, loopUnroll, loopDeletion, reduceLoops];
