export * from './catalog.ts';
export * from './common.ts';
export * from './compile.ts';
export * from './engine.ts';
export * from './language.ts';
export * from './run.ts';
export * from './views.ts';
