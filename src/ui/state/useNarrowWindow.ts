import { useSyncExternalStore } from 'react';

const narrowWindow = matchMedia('(width < 900px)');

export function onWindowWidthChange(onChange: () => void): () => void {
  narrowWindow.addEventListener('change', onChange);
  return () => narrowWindow.removeEventListener('change', onChange);
}

export function isNarrowWindow(): boolean {
  return narrowWindow.matches;
}

export function useNarrowWindow(): boolean {
  return useSyncExternalStore(onWindowWidthChange, isNarrowWindow);
}
