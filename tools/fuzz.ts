// `npm run fuzz -- passes|backend|pixels|hlsl|readers`. docs/running.md has the options.

export {};

if (process.argv[2] === 'readers') await import('./fuzz/readers.ts');
else if (process.argv[2] === 'pixels') await import('./fuzz/pixels.ts');
else if (process.argv[2] === 'hlsl') await import('./fuzz/hlsl.ts');
else await import('./fuzz/kernels.ts');
