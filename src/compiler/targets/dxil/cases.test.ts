import { testIrCases } from '../../../testing/ir/cases.ts';

testIrCases(import.meta.glob('./cases/*.ll', { query: '?raw', import: 'default', eager: true }));
