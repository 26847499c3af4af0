/// <reference types="vite-plugin-pwa/vanillajs" />
import { registerSW } from 'virtual:pwa-register';
import { notify } from '../state/notices.ts';

/** Keeps the build for offline use. A newer one waits until the user asks for it, and the reload keeps their work. */
export function workOffline(): void {
  const update = registerSW({
    onNeedRefresh: () =>
      notify({
        tone: 'info',
        text: 'A newer Reconverge is ready. Your work is kept.',
        action: { label: 'Reload', run: () => void update() },
      }),
  });
}
