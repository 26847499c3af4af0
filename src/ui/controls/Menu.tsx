import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

export interface MenuItem {
  readonly title: string;
  /** Shown at the right, as code. */
  readonly detail?: string;
  /** Items with the same group stand under one heading. */
  readonly group?: string;
  readonly run: () => void;
}

interface MenuProps {
  readonly items: readonly MenuItem[];
  /** The button that opens it. */
  readonly children: ReactElement;
}

/** A longer menu stands in two columns, where there is room. */
const MAX_SHORT_ITEMS = 18;

export function Menu({ items, children }: MenuProps): ReactNode {
  const groups = [...new Set(items.map(({ group }) => group))];
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="floating menu"
          data-long={items.length > MAX_SHORT_ITEMS}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          // An item that moved the focus itself has the last word.
          onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
        >
          <div>
            {groups.map((group) => (
              <DropdownMenu.Group key={group ?? ''}>
                {group && <DropdownMenu.Label className="menu-label">{group}</DropdownMenu.Label>}
                {items
                  .filter((item) => item.group === group)
                  .map(({ title, detail, run }) => (
                    <DropdownMenu.Item key={title} className="menu-item" onSelect={run}>
                      {title}
                      {detail && <code>{detail}</code>}
                    </DropdownMenu.Item>
                  ))}
              </DropdownMenu.Group>
            ))}
          </div>
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
