import react from '@vitejs/plugin-react';
import type { Plugin } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';
import { defineConfig, mergeConfig, type ViteUserConfig } from 'vitest/config';
import { notices, PAGE_EXTRAS } from './tools/notices.ts';

/** One ES module without dependencies, for Node and for bundlers. */
const api: ViteUserConfig = {
  publicDir: false,
  build: {
    target: 'es2023',
    outDir: 'dist/api',
    minify: false,
    lib: { entry: 'src/api/index.ts', formats: ['es'], fileName: 'index' },
    // It is synchronous, so it imports at once what the page loads when needed.
    rolldownOptions: { checks: { ineffectiveDynamicImport: false } },
  },
};

/** In chunks, so that a command loads only its own code. */
const commandLine: ViteUserConfig = {
  publicDir: false,
  ssr: { noExternal: true },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/cli',
    rolldownOptions: {
      input: { reconverge: 'src/cli/main.ts' },
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
};

/** Nothing may leave the origin. Monaco needs inline styles, and saving a graph as PNG goes through a data URL. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "worker-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Only in the build: the development server injects inline scripts. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: CONTENT_SECURITY_POLICY } },
  ],
};

const offline = VitePWA({
  injectRegister: false,
  manifest: false,
  workbox: {
    globPatterns: ['**/*.{html,js,css,svg,ttf,txt}', '**/*-latin-wght-*.woff2'],
    // None of the editor's features that we use starts Monaco's own worker.
    globIgnores: ['**/editor.worker-*.js'],
    maximumFileSizeToCacheInBytes: 8 * 2 ** 20,
    // The tab that installs the worker may yet need files that it has not loaded.
    clientsClaim: true,
    ignoreURLParametersMatching: [/./],
    navigateFallback: null,
  },
});

const page: ViteUserConfig = {
  base: './',
  plugins: [react(), contentSecurityPolicy, offline],
  worker: { format: 'es' },
  // The policy refuses inlined fonts. The one large chunk is Monaco, which loads after the first paint.
  build: { outDir: 'dist/page', assetsInlineLimit: 0, chunkSizeWarningLimit: 4000 },
  test: { include: ['src/**/*.test.ts', 'tools/**/*.test.ts'], isolate: false, testTimeout: 120_000 },
};

export default defineConfig(({ mode }) => {
  if (mode === 'cli') return mergeConfig(commandLine, notices());
  if (mode === 'api') return mergeConfig(api, notices());
  return mergeConfig(page, notices(PAGE_EXTRAS));
});
