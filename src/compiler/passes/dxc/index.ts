import type { Pass } from '../../pass/pass.ts';
import { removeDeadBlocks } from './remove-dead-blocks.ts';

export const dxcPasses: readonly Pass[] = [removeDeadBlocks];
