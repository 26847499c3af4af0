import { create } from 'zustand';

export type Theme = 'light' | 'dark';

const THEME_KEY = 'reconverge.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function systemTheme(): Theme {
  return systemIsDark.matches ? 'dark' : 'light';
}

function chosenTheme(): Theme {
  try {
    const stored = localStorage.getItem(THEME_KEY);
    return stored === 'light' || stored === 'dark' ? stored : systemTheme();
  } catch {
    return systemTheme();
  }
}

export const useTheme = create<Theme>(chosenTheme);

function apply(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}

export function startTheme(): void {
  apply(chosenTheme());
  systemIsDark.addEventListener('change', () => apply(chosenTheme()));
}

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const theme = useTheme.getState() === 'dark' ? 'light' : 'dark';
  apply(theme);
  try {
    if (theme === systemTheme()) localStorage.removeItem(THEME_KEY);
    else localStorage.setItem(THEME_KEY, theme);
  } catch {
    // Without storage the choice lasts for this visit.
  }
}
