import { useSyncExternalStore } from 'react';

const narrowWindow = matchMedia('(width < 900px)');

function subscribe(onChange: () => void): () => void {
  narrowWindow.addEventListener('change', onChange);
  return () => narrowWindow.removeEventListener('change', onChange);
}

export function isNarrowWindow(): boolean {
  return narrowWindow.matches;
}

export function useNarrowWindow(): boolean {
  return useSyncExternalStore(subscribe, isNarrowWindow);
}
