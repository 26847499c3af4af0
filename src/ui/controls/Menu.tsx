import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

export interface MenuItem {
  readonly title: string;
  /** Shown at the right, as code. */
  readonly detail?: string;
  /** Neighbours with the same group stand under one heading. */
  readonly group?: string;
  readonly run: () => void;
}

interface MenuProps {
  readonly items: readonly MenuItem[];
  /** The button that opens it. */
  readonly children: ReactElement;
}

export function Menu({ items, children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="floating menu" align="start" sideOffset={4} collisionPadding={8}>
          {items.flatMap(({ title, detail, group, run }, index) => [
            group !== items[index - 1]?.group && (
              <DropdownMenu.Label key={`group ${group}`} className="menu-label">
                {group}
              </DropdownMenu.Label>
            ),
            <DropdownMenu.Item key={title} className="menu-item" onSelect={run}>
              {title}
              {detail && <code>{detail}</code>}
            </DropdownMenu.Item>,
          ])}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
