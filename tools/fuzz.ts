// `npm run fuzz -- passes|backend|readers`. docs/running.md has the options.

export {};

await (process.argv[2] === 'readers' ? import('./fuzz/readers.ts') : import('./fuzz/kernels.ts'));
