import type { Pass } from '../../pass/pass.ts';
import { globalDce } from './globaldce.ts';
import { alwaysInline, inline } from './inline.ts';

export const modulePasses: readonly Pass[] = [inline, alwaysInline, globalDce];
