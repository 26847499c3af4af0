import { useSyncExternalStore } from 'react';

/** The query of `styles/touch.css`. */
const touchScreen = matchMedia('(pointer: coarse), (width < 520px)');

export const TOUCH_SIZE = 44;

function subscribe(onChange: () => void): () => void {
  touchScreen.addEventListener('change', onChange);
  return () => touchScreen.removeEventListener('change', onChange);
}

export function useTouchScreen(): boolean {
  return useSyncExternalStore(subscribe, () => touchScreen.matches);
}
