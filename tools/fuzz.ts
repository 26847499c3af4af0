// `npm run fuzz -- passes|backend|pixels|readers`. docs/running.md has the options.

export {};

if (process.argv[2] === 'readers') await import('./fuzz/readers.ts');
else if (process.argv[2] === 'pixels') await import('./fuzz/pixels.ts');
else await import('./fuzz/kernels.ts');
