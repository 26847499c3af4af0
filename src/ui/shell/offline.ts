/// <reference types="vite-plugin-pwa/vanillajs" />
import { registerSW } from 'virtual:pwa-register';
import { notify } from '../state/notices.ts';

/** Keeps the build for offline use. A newer one waits until the user asks for it, and then reloads only that tab. */
export function workOffline(): void {
  // Without `onNeedReload`, every tab would reload as soon as one accepted.
  const update = registerSW({ onNeedRefresh: offerReload, onNeedReload: offerReload });

  function offerReload(): void {
    const action = { label: 'Reload', run: () => void reload() };
    notify({ tone: 'info', text: 'A newer Reconverge is ready. Your work is kept.', action });
  }

  async function reload(): Promise<void> {
    // Another tab may have let the newer build in already.
    if (!(await navigator.serviceWorker.getRegistration())?.waiting) return location.reload();
    navigator.serviceWorker.addEventListener('controllerchange', () => location.reload());
    await update();
  }
}
