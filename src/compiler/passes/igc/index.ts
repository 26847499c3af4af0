import type { Pass } from '../../pass/pass.ts';
import { evaluateFreeze } from './evaluate-freeze.ts';
import { unreachableHandling } from './unreachable-handling.ts';

export const igcPasses: readonly Pass[] = [evaluateFreeze, unreachableHandling];
