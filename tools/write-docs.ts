import { writeFileSync } from 'node:fs';
import { PASS_REFERENCE_PATH, passReference } from './pass-reference.ts';

writeFileSync(PASS_REFERENCE_PATH, await passReference());
