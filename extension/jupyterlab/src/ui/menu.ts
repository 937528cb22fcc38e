import { CommandRegistry } from '@lumino/commands';
import { Menu } from '@lumino/widgets';

import { quickFixes } from '../lsp/fixes';
import type { Finding } from '../lsp/source';
import type { Navigator } from './navigator';
import { attempt, tell } from './notices';

/** Offers the fixes of some findings at the cursor, for the arrow keys and Enter. */
export async function openFixMenu(navigator: Navigator, findings: Finding[]): Promise<void> {
  const { document, editor } = navigator;
  if (!document || !editor) {
    return;
  }
  const groups = await Promise.all(findings.map(finding => quickFixes(document, finding)));
  if (!groups.flat().length) {
    tell('There is nothing to fix on this line.');
    return;
  }

  const commands = new CommandRegistry();
  const menu = new Menu({ commands });
  menu.addClass('cvlint-menu');
  menu.addClass('jp-ThemedContainer');
  for (const fixes of groups) {
    menu.addItem({ type: 'separator' });
    for (const fix of fixes) {
      const command = `fix-${menu.items.length}`;
      commands.addCommand(command, { label: fix.title, execute: () => attempt(() => fix.apply()) });
      menu.addItem({ command });
    }
  }
  // Some time after a jump, the notebook focuses the cell again. Enter would then split the line.
  menu.node.addEventListener('focusout', () => menu.activate());
  menu.aboutToClose.connect(() => editor.focus());

  const cursor = editor.getCoordinateForPosition(editor.getCursorPosition());
  const { left, bottom } = cursor ?? editor.host.getBoundingClientRect();
  menu.open(left, bottom + 4);
  menu.activateNextItem();
}
