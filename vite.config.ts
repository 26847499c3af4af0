import react from '@vitejs/plugin-react';
import { defineConfig, type ViteUserConfig } from 'vitest/config';

const commandLine: ViteUserConfig = {
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/cli',
    rolldownOptions: { input: { reconverge: 'src/cli/main.ts' }, output: { chunkFileNames: '[name]-[hash].js' } },
  },
};

const page: ViteUserConfig = {
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  build: { outDir: 'dist/page' },
  test: { include: ['src/**/*.test.ts', 'tools/**/*.test.ts'], isolate: false, testTimeout: 120_000 },
};

export default defineConfig(({ mode }) => (mode === 'cli' ? commandLine : page));
